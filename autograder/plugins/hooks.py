"""Wraps a method of nbgrader's for Fitline's courses, and leaves it as it is for all others."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

from nbgrader.server_extensions.formgrader.base import BaseHandler

_wrapped: set[tuple[type, str]] = set()


def wrap(owner: type, method: str, hook: Callable[[Path, Any, "partial[Any]"], Any]) -> None:
    """The hook gets the course's folder, the object, and the stock call with its arguments bound.

    nbgrader loads its configuration many times over, so only the first wrapping counts.
    """
    if (owner, method) in _wrapped:
        return
    _wrapped.add((owner, method))
    stock = getattr(owner, method)

    @wraps(stock)
    def hooked(self: Any, *args: Any, **kwargs: Any) -> Any:
        call = partial(stock, self, *args, **kwargs)
        app = self.settings["nbgrader_formgrader"] if isinstance(self, BaseHandler) else self
        ours, root = app.config.Fitline.get("root"), Path(self.coursedir.root).resolve()
        return hook(root, self, call) if ours and Path(ours).resolve() == root else call()

    setattr(owner, method, hooked)
