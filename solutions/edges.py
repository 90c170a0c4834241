"""Fixed extremes that several exercises share: whole numbers, huge and tiny values, one house.

Integers are tried only where a lesson gives reason to expect them: as sizes and prices to predict
from, and as single parameters. Predictions, arrays of weights and data to standardise are floats in
every lesson, so an answer may work in place on a copy of those. Integers stay small, because
NumPy's default has 32 bits on some machines. No spread is so small that the 1e-8 which people add
to a divisor would show.
"""

import numpy as np

# (x, y). No mean is a whole number.
WHOLE = np.array([1, 2, 4]), np.array([3, 8, 9])
COUNTY = np.array([770.0, 2570.0, 1180.0, 9640.0]), np.array([180e3, 538e3, 222e3, 4668e3])
NEGATIVE = np.array([-3770.0, 2570.0, -1180.0]), np.array([180e3, -5380e3, -222e3])
TINY = np.array([0.001, 0.2, 0.45]), np.array([3e-4, 1e-5, 8e-4])
ONE_HOUSE = np.array([2.55]), np.array([6.2])
THOUSANDS = np.array([1.0, 2.0, 3.0]), np.array([270.0, 610.0, 770.0])

# (x, y, w, b), for single houses and for arrays. The huge results take both signs.
HOUSE_EDGES = (
    (4, 9, 3, 2),
    (2570.0, 538e3, 280.5, -43580.0),
    (770.0, -3600.0, -280.5, 43580.0),
    (0.02, 3e-4, 0.004, 1e-4),
)
LINE_EDGES = (
    (*WHOLE, 2.5, 0.25),
    (*ONE_HOUSE, 3, 2),
    (*COUNTY, 280.5, -43580.0),
    (*NEGATIVE, -280.5, 43580.0),
    (*TINY, 0.004, 1e-5),
)

# (x, y) on which, at w = b = 0, only dw is 0, only db is, and both are. Nothing is rounded.
ONLY_DW_ZERO = np.array([1.0, 2.0]), np.array([4.0, -2.0])
ONLY_DB_ZERO = np.array([1.0, 2.0]), np.array([-3.0, 3.0])
AT_THE_BOTTOM = np.array([1.0, 2.0, 3.0]), np.array([1.0, -2.0, 1.0])

# (x, y, lr, epochs). No loss reaches a million, and the one run that goes uphill ends before its
# loss has doubled: a guard against a run that blows up is sensible, and passes.
RUN_EDGES = (
    (*THOUSANDS, 0.1, 0),
    (*WHOLE, 0.05, 2),
    (*ONE_HOUSE, 0.05, 1),
    (*ONLY_DW_ZERO, 0.125, 1),
    (*ONLY_DB_ZERO, 0.125, 1),
    (*AT_THE_BOTTOM, 0.125, 2),
    (np.array([-0.5, 1.5]), np.array([1.0, 4.0]), 0.64, 3),
    (np.array([-3.0, 0.001, 4.0]), np.array([270.0, -610.0, -770.0]), 0.05, 1),
)

# (y_hat, y)
HUGE_MISSES = np.array([-172e3, 677e3, 0.0, 2660e3]), np.array([180e3, -538e3, 0.0, 4668e3])
PREDICTION_EDGES = (
    HUGE_MISSES,
    (np.array([5.5]), np.array([8.0])),
    (np.array([0.0021, 0.0004]), np.array([0.0013, 0.0015])),
)

# Tables of two features, with their prices
WHOLE_TABLE = np.array([[1, 2], [2, 0], [4, 5]]), np.array([3, 8, 9])
COUNTY_TABLE = np.column_stack([COUNTY[0], [-630.0, 400.0, 0.001, 1200.0]]), COUNTY[1]

# (X, y, w, b)
TABLE_EDGES = (
    (*WHOLE_TABLE, np.array([2.5, -0.25]), 2),
    (np.array([[0.5, 0.01]]), np.array([2e-4]), np.array([0.002, 0.0]), 1e-4),
    (*COUNTY_TABLE, np.array([280.5, -35.0]), -43580.0),
    (COUNTY_TABLE[0], -COUNTY[1], np.array([-280.5, 35.0]), 43580.0),
)

# (X, y, W, c, v, b). One house and tiny errors; then units far out on the flat, and huge errors.
NETWORK_EDGES = (
    (
        np.array([[2]]),
        np.array([0.002]),
        np.array([[0.01, 0.3]]),
        np.array([-0.02, 0.01]),
        np.array([0.05, 0.001]),
        0.001,
    ),
    (
        np.array([[0.001, 4.0], [-6.0, 0.0], [9.0, -0.5]]),
        np.array([770.0, -610.0, 0.001]),
        np.array([[1.5, -2.0, 0.01], [0.0, 0.1, -0.05]]),
        np.array([-0.9, 1.0, 0.0]),
        np.array([40.0, -30.0, 0.5]),
        -25.0,
    ),
)
