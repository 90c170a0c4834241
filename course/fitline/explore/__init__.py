"""Figures to move. Each displays itself, and runs your own functions if you pass them."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that a hand-out needs only those of its lesson.
_HOMES = {
    "batches": "fitline.explore.batch_sizes",
    "chain_rule": "fitline.explore.one_house",
    "closed_form": "fitline.explore.gap",
    "fit_by_hand": "fitline.explore.by_hand",
    "learning_rate": "fitline.explore.rates",
    "network": "fitline.explore.bending",
    "training": "fitline.explore.watch",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fitline.explore' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
