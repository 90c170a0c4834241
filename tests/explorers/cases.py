"""Each explorer as a lesson calls it, and the plain textbook maths to compare it with.

The browser tests import this in the kernel too. A new explorer needs one entry in CASES.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from fitline import explore, houses
from fitline.explore import by_hand, gap, inputs, one_house, rates, watch
from fitline.explore.drawing.scene import frame, joined

FEET, PRICE = houses("sqft_living"), houses("price") / 1000
SIZE = FEET / 1000


def predict(x, w, b):
    return w * x + b


def mse(y_hat, y):
    return np.mean((y_hat - y) ** 2)


def example_gradients(x, y, w, b):
    return 2 * (w * x + b - y) * x, 2 * (w * x + b - y)


def step(x, y, w, b, lr):
    dw, db = example_gradients(x, y, w, b)
    return w - lr * dw.mean(), b - lr * db.mean()


def uphill(x, y, w, b, lr):
    return step(x, y, w, b, -lr)


def normal_equation(x, y):
    w = np.sum((x - x.mean()) * (y - y.mean())) / np.sum((x - x.mean()) ** 2)
    return w, y.mean() - w * x.mean()


def descend(x, y, lr, epochs, step=step):
    w = b = 0.0
    for _ in range(epochs):
        w, b = step(x, y, w, b, lr)
    return w, b


@dataclass(frozen=True)
class Case:
    explorer: Callable
    builder: Callable
    functions: dict  # right answers, by the name of the argument that takes them
    settings: dict = field(default_factory=dict)
    x: np.ndarray = field(default_factory=lambda: SIZE)
    x_label: str = inputs.SIZE

    def show(self, data=None, **changes):
        return self.explorer(*(data or (self.x, PRICE)), **self.settings | self.functions | changes)

    def scene(self, data=None, **changes):
        points = inputs.points(*(data or (self.x, PRICE)), self.x_label)
        return self.builder(points, **self.settings | self.functions | changes)


CASES = {
    "fit_by_hand": Case(explore.fit_by_hand, by_hand.scene, {"predict": predict, "mse": mse}),
    "chain_rule": Case(
        explore.chain_rule,
        one_house.scene,
        {"example_gradients": example_gradients},
        {"w": 200, "b": 50},
    ),
    "training": Case(explore.training, watch.scene, {"step": step}),
    "learning_rate": Case(
        explore.learning_rate, rates.scene, {"step": step}, x=FEET, x_label=rates.SQUARE_FEET
    ),
    "closed_form": Case(
        explore.closed_form, gap.scene, {"step": step, "normal_equation": normal_equation}
    ),
}


def at(scene, **labels):
    """The frame with these controls at the options that have these labels."""
    options = {control.name: list(control.options) for control in scene.controls}
    return frame(scene, **{name: options[name].index(label) for name, label in labels.items()})


def read(text):
    """A number as shown, as a float."""
    return float(joined(text).replace(",", "").replace("−", "-"))


def readouts(shown):
    """A frame's readouts by name, as floats where they are known."""
    return {joined(name): read(text) for name, text in shown.readouts if text != "?"}


def notices(scene):
    return " ".join(filter(None, scene.notices))
