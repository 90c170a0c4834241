"""Lesson 05: sizes in units of their own spread."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import STANDARDISERS, Exercise, Mistake
from solutions.edges import COUNTY, NEGATIVE, TINY
from solutions.inputs import datasets


def standardize(x: np.ndarray) -> tuple[np.ndarray, float, float]:
    """Return (z, mean, std), where zᵢ = (xᵢ − mean) / std. Leave x as it is.

    mean is the mean of x, and std = √( (1/n) Σ (xᵢ − mean)² ) is its standard deviation.
    """
    mean = np.mean(x)
    std = np.std(x)
    z = (x - mean) / std
    return z, mean, std


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for x, _ in datasets(rng):
        yield (x,)


DECLARATION = Exercise(
    standardize,
    returns=("z", "mean", "std"),
    example=(np.array([1.0, 1.0, 5.0, 5.0]),),
    inputs=inputs,
    edges=(
        *((x,) for x, _ in (COUNTY, NEGATIVE, TINY)),
        (np.array([-1.0, 0.0, 1.0, 0.001, -0.001]),),  # centred already
        (np.array([9.0, -7.0] + [1.0] * 19),),  # two houses far from the rest
    ),
    ready_made=STANDARDISERS,
    hints=(
        "For the sizes 1, 1, 5, 5 the mean is 3 and every size is 2 away from it. What are the "
        "four values of $z$?",
        "`np.mean` and `np.std` each turn an array into one number. Find both of them first.",
        "Subtract first and divide second, which takes brackets. Put the result in a new variable, "
        "and return all three values with commas between them.",
    ),
    mistakes=(
        Mistake(
            "sample-std",
            "The standard deviation divides by n − 1, as pandas, `statistics.stdev` and `ddof=1` "
            "do. This one divides by n.",
            {"np.std(x)": "np.std(x, ddof=1)"},
            {") / std": ") / np.std(x, ddof=1)"},
            {"z, mean, std": "z, mean, np.std(x, ddof=1)"},
            common=True,
        ),
        Mistake(
            "missing-brackets",
            "Only the mean is divided by `std`, because division comes before subtraction. The "
            "subtraction needs brackets.",
            {"(x - mean) / std": "x - mean / std"},
            common=True,
        ),
        Mistake(
            "variance-for-std",
            "It uses the variance. The standard deviation is the square root of that.",
            {"np.std(x)": "np.var(x)"},
            {") / std": ") / std**2"},
            {"z, mean, std": "z, mean, std**2"},
            common=True,
        ),
        Mistake(
            "stats-taken-after-scaling",
            "The mean or the std is measured after the sizes have been changed, so it comes out "
            "as 0 or 1. Return those of the original sizes.",
            {"z, mean, std": "z, 0.0, 1.0"},
            {"z, mean, std": "z, 0.0, std"},
            {"z, mean, std": "z, mean, 1.0"},
        ),
        Mistake(
            "not-centred",
            "The mean is never subtracted, so `z` isn't centred on 0.",
            {"(x - mean) / std": "x / std"},
        ),
        Mistake(
            "not-scaled",
            "The sizes are centred but never divided by `std`.",
            {"(x - mean) / std": "x - mean"},
        ),
        Mistake(
            "returns-original",
            "It returns the sizes as they came, in place of the standardised ones.",
            {"return z,": "return x,"},
        ),
        Mistake(
            "divides-before-centring",
            "It divides by `std` first and then subtracts the original mean. Centre first.",
            {"(x - mean) / std": "x / std - mean"},
        ),
        Mistake(
            "sign-flipped",
            "The subtraction is the wrong way round. A house above the mean has a positive `z`.",
            {"x - mean": "mean - x"},
        ),
        Mistake(
            "mean-added", "The mean is added. Centring subtracts it.", {"x - mean": "x + mean"}
        ),
        Mistake(
            "multiplies-by-std",
            "It multiplies by `std`. To count in standard deviations, divide by it.",
            {") / std": ") * std"},
        ),
        Mistake(
            "mean-std-swapped",
            "`mean` and `std` have changed places in the formula for `z`.",
            {"(x - mean) / std": "(x - std) / mean"},
        ),
        Mistake(
            "range-for-std",
            "It scales by the range, the largest size minus the smallest. That is another kind of "
            "scaling; this one uses the mean and the standard deviation.",
            {"np.std(x)": "np.ptp(x)"},
            {"(x - mean) / std": "(x - x.min()) / np.ptp(x)"},
            {"(x - mean) / std": "(x - mean) / np.ptp(x)"},
            {"np.mean(x)": "np.min(x)", "np.std(x)": "np.ptp(x)"},
        ),
        Mistake(
            "sum-not-mean",
            "In the standard deviation, the squared distances are added up but not divided by n.",
            {"np.std(x)": "np.std(x) * len(x) ** 0.5"},
        ),
        Mistake(
            "n-outside-root",
            "The division by n comes after the square root. It belongs inside.",
            {"np.std(x)": "np.std(x) / len(x) ** 0.5"},
        ),
        Mistake(
            "absolute-not-square",
            "The spread is the mean distance from the mean. A standard deviation squares the "
            "distances, averages them, and only then takes the root.",
            {"np.std(x)": "np.mean(abs(x - mean))"},
        ),
        Mistake(
            "spread-about-zero",
            "The spread is measured from 0. Subtract the mean from each size before squaring.",
            {"np.std(x)": "np.mean(x**2) ** 0.5"},
        ),
        Mistake(
            "half-for-root",
            "The variance is halved where its root is needed. `** 1/2` raises to the power 1 and "
            "then divides by 2.",
            {"np.std(x)": "np.var(x) / 2"},
        ),
        Mistake(
            "one-subtracted-from-variance",
            "1 is subtracted from the variance, as in `/ n - 1`. Divide by n and subtract nothing.",
            {"np.std(x)": "np.sqrt(np.var(x) - 1)"},
        ),
        Mistake(
            "median-for-mean",
            "It centres on the median. Use the mean.",
            {"np.mean(x)": "np.median(x)"},
        ),
        Mistake(
            "total-for-mean",
            "`mean` is the total of the sizes. It still has to be divided by n.",
            {"np.mean(x)": "np.sum(x)"},
        ),
        Mistake(
            "last-sample-only",
            "Only the last house counts towards the spread. In a loop, `=` replaces a total and "
            "`+=` adds to it.",
            {"np.std(x)": "abs(x[-1] - mean) / len(x) ** 0.5"},
        ),
        Mistake(
            "return-inside-loop",
            "Only the first house is standardised. A `return` inside a loop ends it at once.",
            {"return z,": "return z[:1],"},
            {"return z,": "return z * (np.arange(len(x)) == 0),"},
        ),
        Mistake(
            "divided-by-largest",
            "It scales by the largest size. Here the unit is the standard deviation.",
            {"(x - mean) / std": "x / x.max()"},
            {") / std": ") / x.max()"},
        ),
    ),
)
