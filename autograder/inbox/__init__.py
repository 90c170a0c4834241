"""Files what students handed in under `submitted/<student>/<lesson>/`, whatever it came in."""

from autograder.inbox.pipeline import collect

__all__ = ["collect"]
