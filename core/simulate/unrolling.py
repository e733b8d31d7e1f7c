"""One period's array code, written out as arithmetic on plain floats.

On a handful of numbers a NumPy call costs a hundred times its arithmetic. So the code runs once on
arrays of names, each operation writes a line of Python, and those lines make the loop. They hold
nothing but numbers and names of our own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from math import exp, inf, prod
from typing import Any, Self

import numpy as np

from core.arrays import Floats

Shape = tuple[int, ...]
Period = Callable[[list[Floats]], tuple[Floats, list[Floats]]]  # a state to its play and the next
_MOST_OPERATIONS = 1200  # beyond this, arrays are as quick
_FORMULAS: dict[Any, str] = {
    np.add: "{0} + {1}",
    np.subtract: "{0} - {1}",
    np.multiply: "{0} * {1}",
    np.divide: "{0} / {1}",
    np.exp: "exp({0})",
    np.maximum: "{0} if {0} >= {1} else {1}",
    np.minimum: "{0} if {0} <= {1} else {1}",
    np.greater: "1.0 if {0} > {1} else 0.0",
    np.greater_equal: "1.0 if {0} >= {1} else 0.0",
    np.less: "1.0 if {0} < {1} else 0.0",
    np.less_equal: "1.0 if {0} <= {1} else 0.0",
    np.equal: "1.0 if {0} == {1} else 0.0",
    np.where: "{1} if {0} else {2}",
}


@dataclass(frozen=True)
class Unrolled:
    _loop: Callable[[list[float], int], tuple[list[Any], list[float]]]
    _shapes: tuple[Shape, ...]  # of the state that it leaves
    _repeats: bool

    def play(self, state: Sequence[Floats], most: int) -> tuple[Floats, list[Floats]]:
        """Each period's play, and the last state. A state that changes shape gets one period."""
        numbers = np.concatenate(state, axis=None).tolist()
        plays, numbers = self._loop(numbers, most if self._repeats else 1)
        return np.array(plays, dtype=float), _parts(np.array(numbers, dtype=float), self._shapes)


def unrolled(period: Period, shapes: tuple[Shape, ...]) -> Unrolled | None:
    """None if the period is too long, or does anything that has no formula here."""
    lines: dict[str, _Name] = {}
    given = [_Name(f"s{at}", lines) for at in range(sum(map(prod, shapes)))]
    try:
        play, after = period(_parts(_names(given), shapes))
    except TypeError:
        return None
    body = [
        f"{_listed(given)} = state",
        *(f"{name.text} = {formula}" for formula, name in lines.items()),
        f"plays.append({_listed(play.ravel())})",
        f"state = {_listed(np.concatenate(after, axis=None))}",
    ]
    source = "\n  ".join(["def loop(state, count):\n plays = []\n for _ in range(count):", *body])
    scope: dict[str, Any] = {"exp": exp, "inf": inf}
    exec(f"{source}\n return plays, state", scope)
    left = tuple(part.shape for part in after)
    return Unrolled(scope["loop"], left, left == shapes)


def _parts(numbers: Floats, shapes: tuple[Shape, ...]) -> list[Floats]:
    edges = pairwise(accumulate(map(prod, shapes), initial=0))
    return [numbers[a:b].reshape(shape) for (a, b), shape in zip(edges, shapes, strict=True)]


@dataclass(frozen=True, eq=False)
class _Name:
    text: str
    lines: dict[str, "_Name"]  # by formula, so that none is worked out twice

    def __bool__(self) -> bool:
        raise TypeError("a number that is not known yet cannot decide an `if`")


def _text(number: Any) -> str:
    return number.text if isinstance(number, _Name) else repr(float(number))


def _listed(numbers: Any) -> str:
    return f"({', '.join(map(_text, numbers))},)"


def _apply(operation: Any, *operands: Any) -> Any:
    names = [operand for operand in operands if isinstance(operand, _Name)]
    if not names:
        return float(operation(*operands))
    if operation is np.multiply and 1 in operands:
        return names[0]
    lines, formula = names[0].lines, _FORMULAS[operation].format(*map(_text, operands))
    if len(lines) > _MOST_OPERATIONS:
        raise TypeError("too long to unroll")
    return lines.setdefault(formula, _Name(f"v{len(lines)}", lines))


def _each(operation: Any, operands: Sequence[Any], method: str, **options: Any) -> Any:
    by_number = np.frompyfunc(partial(_apply, operation), getattr(operation, "nin", 3), 1)
    return _names(getattr(by_number, method)(*map(np.asarray, operands), **options))


class _Names(np.ndarray[Any, np.dtype[np.object_]]):
    """Holds names and constants. A truth value is 1 or 0."""

    __array_priority__ = 1  # so that it stays itself when it is joined to numbers

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc not in _FORMULAS or options.get("axis", 0) is None:
            return NotImplemented
        if "out" in options:
            options["out"] = tuple(map(np.asarray, options["out"]))
        return _each(ufunc, inputs, method, **options)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        if function is np.where:
            return _each(np.where, args, "__call__")
        if function is np.dot:
            return _names([_weighted(row, args[1]) for row in args[0]])
        return super().__array_function__(function, types, args, kwargs)

    def astype(self, *_: Any, **__: Any) -> Self:  # type: ignore[override]
        return self

    def argmax(self, axis: int, **_: Any) -> Any:  # type: ignore[override]
        """The first of the largest."""
        is_largest, first = np.moveaxis(self == self.max(axis, keepdims=True), axis, 0), 0.0
        for at in reversed(range(len(is_largest))):
            first = _each(np.where, (is_largest[at], at, first), "__call__")
        return first


def _names(numbers: Any) -> Any:
    return np.asarray(numbers, dtype=object).view(_Names)


def _weighted(weights: Floats, rows: Floats) -> Any:
    used = np.flatnonzero(weights)
    return np.add.reduce(weights[used, None] * rows[used]) if len(used) else np.zeros(rows.shape[1])
