"""The student's helper: checks, the house sales, plots and explorers."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that checking an answer never waits for matplotlib or the widgets.
_HOMES = {
    "check": "fitline.checking.notebook",
    "ready": "fitline.checking.notebook",
    "diagnose": "fitline.training",
    "held_out": "fitline.data",
    "houses": "fitline.data",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fitline' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
