"""Keeps an error in one of our overrides from passing through Qt's own code.

PySide leaves such an error pending while Qt goes on to call other overrides, which can crash.
"""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

from PySide6.QtCore import QObject

# With these, Qt's own answer stands in. With events, nothing does.
_QUESTIONS = {
    *("sizeHint", "minimumSizeHint", "heightForWidth", "boundingRect", "focusNextPrevChild"),
    *("headerData", "flags"),
}
_ANSWERS = {
    **dict.fromkeys(("event", "eventFilter", "setData"), False),
    **dict.fromkeys(("rowCount", "columnCount"), 0),
    **dict.fromkeys(("data", "paint", "drawForeground")),
}


def guard_overrides() -> None:
    """Of every class of this package: those that are defined already, and those loaded later."""
    if "__init_subclass__" in vars(QObject):
        return
    setattr(QObject, "__init_subclass__", classmethod(_guard))  # noqa: B010
    for kind in _subclasses(QObject):
        _guard(kind)


def _subclasses(kind: type) -> set[type]:
    children: list[type] = kind.__subclasses__()
    return set(children).union(*map(_subclasses, children))


def _guard(kind: type, /, **_: object) -> None:
    if not kind.__module__.startswith("gui."):
        return
    for name, method in list(vars(kind).items()):
        if callable(method) and (name.endswith("Event") or name in _QUESTIONS or name in _ANSWERS):
            setattr(kind, name, _guarded(kind, name, method))


def _guarded(kind: type, name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def guarded(self: QObject, *arguments: Any) -> Any:
        try:
            return method(self, *arguments)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
        if name in _QUESTIONS:
            return getattr(kind.__mro__[1], name)(self, *arguments)
        return _ANSWERS.get(name)

    return guarded
