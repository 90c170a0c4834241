"""Lesson 02: the loss as a share of the baseline's."""

import numpy as np

from solutions.declare import Exercise, Mistake
from solutions.edges import HUGE_MISSES, THOUSANDS, TINY
from solutions.exercises.mse import inputs, mse


def r_squared(y_hat: np.ndarray, y: np.ndarray) -> float:
    """R² = 1 − L / L₀, where L is the MSE of y_hat and L₀ that of always predicting y's mean."""
    baseline = np.full(len(y), np.mean(y))
    model_loss = mse(y_hat, y)
    baseline_loss = mse(baseline, y)
    return 1 - model_loss / baseline_loss


_RATIO = "model_loss / baseline_loss"

DECLARATION = Exercise(
    r_squared,
    returns=("R²",),
    example=(np.array([3.0, 5.0, 8.0]), np.array([2.0, 4.0, 9.0])),
    inputs=inputs,
    edges=(
        HUGE_MISSES,
        (np.full(3, 550.0), THOUSANDS[1]),  # the baseline itself
        (np.array([0.001, 30.0, -20.0]), TINY[0]),  # far worse than that
        (np.array([4.0, 4.01]), np.array([2.0, 6.0])),  # barely better
    ),
    ready_made=("sklearn.r2_score",),
    hints=(
        "You need two losses, both measured against the real prices `y`: one for `y_hat`, and one "
        "for the baseline. Your `mse` can work out both.",
        "The baseline's predictions are an array as long as `y`, in which every value is the mean "
        "of `y`. `np.full` makes such an array.",
        "Divide the model's loss by the baseline's. That is the share which is left, so take it "
        "away from 1. Leave a negative result as it is.",
    ),
    mistakes=(
        Mistake(
            "one-minus-missing",
            "This is the share of the baseline's loss that is left. R² is the share that has gone.",
            {"1 - ": ""},
            common=True,
        ),
        Mistake(
            "ratio-upside-down",
            "The fraction is upside down. The baseline's loss goes underneath.",
            {_RATIO: "baseline_loss / model_loss"},
            common=True,
        ),
        Mistake(
            "sign-flipped",
            "1 is taken from the fraction. The fraction should be taken from 1.",
            {"1 - ": "-1 + "},
        ),
        Mistake(
            "ratio-added",
            "The fraction is added to 1, so a larger loss scores better. It should score worse.",
            {"1 - ": "1 + "},
        ),
        Mistake(
            "misplaced-brackets",
            "The model's loss is taken from 1 before dividing. Divide the two losses first.",
            {"1 - model_loss": "(1 - model_loss)"},
        ),
        Mistake(
            "difference-not-share",
            "This is how much the loss fell. R² gives that as a share of the baseline's loss.",
            {"1 - " + _RATIO: "baseline_loss - model_loss"},
        ),
        Mistake(
            "mean-over-sum",
            "The top of the fraction is a mean and the bottom is a sum. They must be alike.",
            {"= mse(baseline, y)": "= len(y) * mse(baseline, y)"},
            common=True,
        ),
        Mistake(
            "sum-over-mean",
            "The top of the fraction is a sum and the bottom is a mean. They must be alike.",
            {"= mse(y_hat, y)": "= len(y) * mse(y_hat, y)"},
        ),
        Mistake(
            "n-minus-one",
            "One loss is divided by n − 1 and the other by n. Some variance functions use n − 1; "
            "here both are plain means.",
            {"mse(baseline, y)": "np.var(y, ddof=1)"},
            {"mse(y_hat, y)": "mse(y_hat, y) * len(y) / (len(y) - 1)"},
        ),
        Mistake(
            "extra-half",
            "One of the two losses is halved. Both are plain means, with no ½.",
            {"mse(y_hat, y)": "mse(y_hat, y) / 2"},
            {"mse(baseline, y)": "mse(baseline, y) / 2"},
        ),
        Mistake(
            "one-loss-rooted",
            "One of the two losses has had its square root taken, as `rmse` and `np.std` do. "
            "Both stay in squared units.",
            {"mse(baseline, y)": "np.std(y)"},
            {"mse(y_hat, y)": "mse(y_hat, y) ** 0.5"},
        ),
        Mistake(
            "baseline-from-predictions",
            "The baseline uses the mean of the predictions. It should be the mean of the prices.",
            {"np.mean(y)": "np.mean(y_hat)"},
        ),
        Mistake(
            "baseline-against-predictions",
            "The baseline is compared with `y_hat`. Both losses are measured against the prices.",
            {"mse(baseline, y)": "mse(baseline, y_hat)"},
        ),
        Mistake(
            "baseline-is-zero",
            "The baseline predicts 0 for every house. It should predict the mean price.",
            {"np.mean(y)": "0.0"},
        ),
        Mistake(
            "baseline-from-example",
            "The baseline always predicts 5, as in the example. Work the mean out from `y`.",
            {"np.mean(y)": "5.0"},
        ),
        Mistake(
            "full-arguments-swapped",
            "An array's length must be a whole number. `np.full` takes the length first, and then "
            "the value to repeat.",
            {"len(y), np.mean(y)": "np.mean(y), len(y)"},
            raises="expected a sequence of integers or a single integer",
        ),
        Mistake(
            "median-not-mean",
            "The baseline predicts the median price. It should predict the mean.",
            {"np.mean(y)": "np.median(y)"},
        ),
        Mistake(
            "sum-not-mean",
            "The baseline predicts the total of the prices. It should predict their mean.",
            {"np.mean(y)": "np.sum(y)"},
        ),
        Mistake(
            "integer-truncation",
            "The mean price is cut to a whole number. `int()`, `//` and arrays of whole numbers "
            "all drop the fraction.",
            {"np.mean(y)": "int(np.mean(y))"},
        ),
        Mistake(
            "divided-by-mean-price",
            "It divides by the mean price itself. It needs the loss of predicting that price.",
            {"mse(baseline, y)": "np.mean(y)"},
        ),
        Mistake(
            "square-missing-brackets",
            "In the baseline's loss only the mean is squared. `**` is done before `-`, so the "
            "difference needs brackets round it.",
            {"mse(baseline, y)": "np.mean(y - baseline**2)"},
        ),
        Mistake(
            "square-after-sum",
            "The model's errors are added up first and squared afterwards, when they have already "
            "cancelled. Square each one first.",
            {"mse(y_hat, y)": "np.sum(y_hat - y) ** 2 / len(y)"},
        ),
        Mistake(
            "root-of-result",
            "It takes the square root of R². Return R² itself, which may be negative.",
            "return np.sqrt(1 - mse(y_hat, y) / np.var(y))",
        ),
        Mistake(
            "variance-of-residuals",
            "It uses the variance of the errors, which forgives predictions that are all too high "
            "or all too low. Use their mean square.",
            {"mse(y_hat, y)": "np.var(y_hat - y)"},
        ),
        Mistake(
            "explained-over-total",
            "This compares the spread of the predictions with that of the prices. It equals R² "
            "for the best line only; in general, start from the errors.",
            "return np.mean((y_hat - np.mean(y)) ** 2) / np.var(y)",
            "return 1 - np.mean((y_hat - np.mean(y)) ** 2) / np.var(y)",
            "return np.var(y_hat) / np.var(y)",
        ),
        Mistake(
            "correlation-not-r-squared",
            "This comes from the correlation, which can't tell when predictions are all too high. "
            "Its square equals R² for the best line, but not in general. Compare the two losses.",
            "return np.corrcoef(y_hat, y)[0, 1] ** 2",
            "return np.corrcoef(y_hat, y)[0, 1]",
        ),
        Mistake(
            "squared-again",
            "Something is squared once too often. The ² is part of R²'s name, and the two losses "
            "are already squares.",
            "return (1 - mse(y_hat, y) / np.var(y)) ** 2",
            {_RATIO: f"({_RATIO}) ** 2"},
            {"mse(baseline, y)": "np.var(y) ** 2"},
        ),
        Mistake(
            "ratio-house-by-house",
            "It divides house by house and combines afterwards. Work out each whole loss first, "
            "then divide once.",
            "return 1 - np.mean((y_hat - y) ** 2 / (y - np.mean(y)) ** 2)",
            "return 1 - np.sum((y_hat - y) ** 2 / (y - np.mean(y)) ** 2)",
        ),
        Mistake(
            "clipped-at-zero",
            "A negative R² is replaced by 0. Keep it: it says that the baseline did better.",
            "return max(0.0, 1 - mse(y_hat, y) / np.var(y))",
        ),
        Mistake(
            "as-percentage",
            "This is a percentage. Return the share itself, so that a perfect fit scores 1.",
            "return 100 * (1 - mse(y_hat, y) / np.var(y))",
        ),
    ),
)
