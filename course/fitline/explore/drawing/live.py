"""A scene as widgets: ipywidgets controls, linked in the browser to a view that only draws."""

from pathlib import Path
from uuid import uuid4

import anywidget
import ipywidgets
import traitlets

from fitline.explore.drawing.scene import Scene, Slider, Switch
from fitline.explore.drawing.wire import to_json

# anywidget loads one module from a string, so these are joined in place of importing each other.
_SCRIPTS = ("values.js", "marks.js", "panel.js", "controls.js", "view.js")


def _source(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


class View(anywidget.AnyWidget):
    """Draws the scene at the controls' positions, which it holds in traits named `at_<control>`."""

    _esm = _source(*_SCRIPTS)
    _css = _source("view.css")
    scene = traitlets.Unicode().tag(sync=True)
    still = traitlets.Unicode().tag(sync=True)  # the class of the static figure that it replaces
    linked = traitlets.List(traitlets.Unicode()).tag(sync=True)  # its own and its controls' ids


def widget(scene: Scene, still: str) -> ipywidgets.VBox:
    """The whole explorer."""
    # The browser must know every trait from the start, or it would first draw without them.
    traits = {f"at_{c.name}": traitlets.Int(c.start).tag(sync=True) for c in scene.controls}
    controls = [_control(each) for each in scene.controls]
    ids = [uuid4().hex, *(control.model_id for control in controls)]
    view = type("View", (View,), traits)(
        model_id=ids[0], scene=to_json(scene), still=still, linked=ids
    )
    for control, each in zip(controls, scene.controls, strict=True):
        ipywidgets.jslink((control, "index"), (view, f"at_{each.name}"))
    box = ipywidgets.VBox([*controls, view])
    box.add_class("fitline-explorer")
    return box


def _control(control: Slider | Switch) -> ipywidgets.DOMWidget:
    kind = ipywidgets.SelectionSlider if isinstance(control, Slider) else ipywidgets.ToggleButtons
    options = [(label, position) for position, label in enumerate(control.options)]
    made = kind(options=options, value=control.start, description=control.label)
    made.add_class("fitline-control")
    made.add_class(f"fitline-control-{control.name}")
    return made
