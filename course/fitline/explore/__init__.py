"""Figures to move. Each displays itself, and runs your own functions if you pass them."""

from fitline.explore.batch_sizes import batches
from fitline.explore.bending import network
from fitline.explore.by_hand import fit_by_hand
from fitline.explore.gap import closed_form
from fitline.explore.one_house import chain_rule
from fitline.explore.rates import learning_rate
from fitline.explore.watch import training

__all__ = [
    "batches",
    "chain_rule",
    "closed_form",
    "fit_by_hand",
    "learning_rate",
    "network",
    "training",
]
