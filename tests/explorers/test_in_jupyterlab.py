"""The explorers in real JupyterLab in Chromium. One notebook holds them all.

FITLINE_TEST_PYTHON names another environment's Python, to test on its versions of the widgets.
"""

import os
import sys
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import browser
from explorers.cases import EVERY
from fitline.explore.drawing.scene import Slider, frame, joined

EACH = pytest.mark.parametrize("name", EVERY)
ROOT = Path(__file__).parents[2]

_TEXTS = """(box) => {
    const all = (selector) => [...box.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map((each) => each.textContent);
    return {
        readouts: texts(".fitline-value"),
        sentence: texts(".fitline-sentence span")[0],
        current: texts("[aria-current=step] td"),
        alts: all("[role=img]").map((each) => each.ariaLabel),
        sliders: all("[role=slider]").map((each) => each.ariaValueText),
    };
}"""
# For each panel, the mean x and y of the orange pixels on its front canvas, as shares of its size.
_ORANGE = """(box) => [...box.querySelectorAll(".fitline-plot canvas:last-child")].map((canvas) => {
    const { width, height } = canvas;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    let [count, x, y] = [0, 0, 0];
    for (let i = 0; i < width * height; i++) {
        if (data[4 * i + 3] < 128 || data[4 * i] - data[4 * i + 2] < 150) continue;
        [count, x, y] = [count + 1, x + (i % width), y + Math.floor(i / width)];
    }
    return count ? [x / count / width, y / count / height] : null;
})"""
_PIXELS = "(box) => [...box.querySelectorAll('.fitline-plot canvas')].map((c) => c.toDataURL())"


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explorers")
    cells = [f"from explorers.cases import EVERY\nEVERY[{name!r}].show()" for name in EVERY]
    browser.write_notebook(folder / "all.ipynb", cells)
    python = os.environ.get("FITLINE_TEST_PYTHON", sys.executable)
    env = {"PYTHONPATH": os.pathsep.join([str(ROOT / "tests"), str(ROOT / "course")])}
    with browser.jupyterlab(folder, python, env) as lab, browser.chromium(1100, 1000) as page:
        browser.open_notebook(page, lab, "all.ipynb")
        errors, requests = browser.console_errors(page), []
        page.on("request", lambda request: requests.append(request.url))
        browser.run_all(page)
        page.locator(".fitline-view[data-at]").nth(len(EVERY) - 1).wait_for()
        yield page, errors, requests, lab


@pytest.fixture
def page(session):
    page, errors, requests, lab = session
    yield page
    complaints, errors[:] = errors[:], []
    assert not complaints
    assert all(url.startswith((lab.url, f"blob:{lab.url}", "data:")) for url in requests)


def explorer(page, name):
    return page.locator(".fitline-explorer").nth(list(EVERY).index(name))


def slider(box, label):
    return box.get_by_role("slider", name=label, exact=True)


def button(box, label):
    return box.get_by_role("button", name=label, exact=True)


def expected(scene, positions):
    shown = frame(scene, **positions)
    row = shown.listing.rows[int(shown.listing.current)] if shown.listing else []
    return {
        "readouts": [joined(value) for _, value in shown.readouts],
        "sentence": joined(shown.sentence),
        "current": [joined(cell) for cell in row],
        "alts": [joined(panel.alt) for panel in shown.panels],
        "sliders": [c.options[positions[c.name]] for c in scene.controls if isinstance(c, Slider)],
    }


@EACH
def test_every_position_of_every_control_shows_python_s_numbers_by_keyboard(page, name):
    box, scene = explorer(page, name), EVERY[name].scene()
    positions = {}
    for control in scene.controls:
        if isinstance(control, Slider):
            slider(box, control.label).press("Home")
        else:
            button(box, control.options[0]).press("Enter")
        positions[control.name] = 0
    for control in scene.controls:
        before = box.evaluate(_PIXELS)
        if isinstance(control, Slider):
            slider(box, control.label).focus()
        for position, option in enumerate(control.options[1:], 1):
            if isinstance(control, Slider):
                page.keyboard.press("ArrowRight")
            else:
                button(box, option).press("Enter")
            positions[control.name] = position
            assert box.evaluate(_TEXTS) == expected(scene, positions)
        assert box.evaluate(_PIXELS) != before


def test_dragging_moves_the_line_and_the_spot_the_right_way_without_the_kernel(page):
    box = explorer(page, "fit_by_hand")
    page.evaluate("""() => {
        window.sent = [];
        const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
        kernel.anyMessage.connect((_, { direction }) => direction === "send" && sent.push(1));
    }""")
    for label, axis, sign in (("weight w", 0, 1), ("bias b", 1, -1)):
        slider(box, label).press("Home")
        drag(page, slider(box, label), 200)
        line, spot = box.evaluate(_ORANGE)
        drag(page, slider(box, label), 250)
        new_line, new_spot = box.evaluate(_ORANGE)
        assert new_line[1] < line[1]
        assert sign * (new_spot[axis] - spot[axis]) > 0.15
    assert page.evaluate("sent") == []


def drag(page, handle, pixels):
    handle.hover()
    place = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(place["x"] + pixels, place["y"], steps=5)
    page.mouse.up()


def test_the_buttons_step_through_lines_and_epochs_and_play_to_the_end(page):
    box = explorer(page, "training")
    epoch, line = slider(box, "epoch"), slider(box, "line")
    epoch.press("Home")
    line.press("End")
    button(box, "Next line").press("Enter")
    assert box.evaluate(_TEXTS)["sliders"] == ["1", "predict"]
    button(box, "Previous line").press("Space")
    button(box, "Next epoch").click()
    assert box.evaluate(_TEXTS)["sliders"] == ["1", "move"]
    expect(box.locator(".widget-readout").first).to_have_text("1")
    epoch.press("End")
    button(box, "Play").click()  # from the end, it starts again
    button(box, "Pause").click()
    assert box.evaluate(_TEXTS)["sliders"][0] != "60"
    for key in ("End", "ArrowLeft", "ArrowLeft"):
        epoch.press(key)
    button(box, "Play").click()
    button(box, "Play").wait_for()
    assert box.evaluate(_TEXTS)["sliders"][0] == "60"


def test_a_diverged_run_is_drawn_in_every_panel_and_announced(page):
    box = explorer(page, "learning_rate")
    for scale in ("square feet", "thousands", "standardised"):
        button(box, scale).click()
        slider(box, "rate α").press("End")
        assert all(box.evaluate(_ORANGE))
    expect(box.get_by_role("status")).to_contain_text("Diverging. α is above the limit of 1.")


def test_a_pinned_run_stays_until_it_is_cleared(page):
    box = explorer(page, "learning_rate")
    button(box, "thousands").click()
    slider(box, "rate α").press("Home")
    button(box, "Pin this run").press("Enter")
    slider(box, "rate α").press("End")
    pinned = box.evaluate(_PIXELS)
    expect(box.get_by_role("listitem")).to_contain_text(["A α = 1e-8, thousands: crawling"])
    button(box, "Clear pins").press("Enter")
    expect(box.get_by_role("listitem")).to_have_count(0)
    assert all(a != b for a, b in zip(pinned[1::2], box.evaluate(_PIXELS)[1::2], strict=True))


@pytest.mark.parametrize("theme", [browser.DARK, browser.LIGHT])
def test_each_theme_repaints_fits_800_pixels_and_satisfies_axe(page, theme):
    page.set_viewport_size({"width": 800, "height": 1000})
    browser.set_theme(page, theme)
    expect(page.locator(".fitline-dark")).to_have_count(len(EVERY) * (theme == browser.DARK))
    for name in EVERY:
        box = explorer(page, name)
        box.get_by_role("slider").last.press("Home")
        before = box.evaluate(_PIXELS)
        box.get_by_role("slider").last.press("End")
        assert box.evaluate(_PIXELS) != before
        assert box.evaluate("(box) => box.scrollWidth <= box.clientWidth")
        assert box.bounding_box()["x"] + box.bounding_box()["width"] <= 800
    violations = Axe().run(page, ".fitline-explorer").response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == []


def test_the_static_figure_shows_only_where_the_widget_cannot(session):
    page, *_, lab = session
    stills = page.locator(".fitline-still img")
    expect(stills).to_have_count(len(EVERY))
    assert not any(each.is_visible() for each in stills.all())
    browser.run_command(page, "docmanager:save")
    (lab.folder / "reopened.ipynb").write_bytes((lab.folder / "all.ipynb").read_bytes())
    other = page.context.new_page()
    browser.open_notebook(other, lab, "reopened.ipynb")
    for i in range(len(EVERY)):
        other.locator(".jp-OutputArea-output img").nth(i).wait_for(state="visible")
    assert other.locator(".fitline-view").count() == 0
    other.close()
