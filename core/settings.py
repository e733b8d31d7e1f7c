"""A setting is a field of a frozen dataclass, declared once with its default, range and label:

    periods: Annotated[int, about("Periods", "How long play lasts.", 1, 1000)] = 250

Its control, its command-line option and its check in a file all follow from that.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cache, partial, reduce
from math import inf
from numbers import Integral, Real
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

from msgspec import Meta

from core.errors import InputError, listed, quoted

T = TypeVar("T")
Index = Annotated[int, Meta(ge=0)]
Share = Annotated[float, Meta(ge=0, le=1)]


def about(title: str, meaning: str, low: float, high: float, unit: str = "") -> Meta:
    """A number."""
    return Meta(title=title, description=meaning, ge=low, le=high, extra={"unit": unit})


def one_of(title: str, meaning: str, labels: Mapping[Any, str]) -> Meta:
    """A choice, with a label for each value."""
    return Meta(title=title, description=meaning, extra={"labels": dict(labels)})


@dataclass(frozen=True)
class Setting:
    name: str
    default: Any
    hint: Any
    kind: Any  # the type without its constraints
    title: str
    meaning: str
    low: Any = None
    high: Any = None
    unit: str = ""
    labels: Mapping[Any, str] | None = None

    @property
    def option(self) -> str:
        """Its name at the command line."""
        return self.name.replace("_", "-")

    def check(self, value: Any) -> Any:
        check_value(value, self.hint, self.option)
        return value


hints_of: Callable[[Any], dict[str, Any]] = cache(partial(get_type_hints, include_extras=True))


def setting_of(owner: type, path: str) -> Setting:
    """`path` may lead through other dataclasses, as "population.subjects" does."""
    *outer, name = path.split(".")
    owner = reduce(lambda kind, part: hints_of(kind)[part], outer, owner)
    hint, default = hints_of(owner)[name], getattr(owner, name, None)
    kind, meta = get_args(hint)
    described = meta.title, meta.description, meta.ge, meta.le
    return Setting(name, default, hint, kind, *described, **meta.extra)


def checked(settings: T) -> T:
    """A dataclass of a user's values, once its settings are known to be in range."""
    owner: Any = type(settings)
    for field in fields(owner):
        if get_origin(hint := hints_of(owner)[field.name]) is Annotated and get_args(hint)[1].title:
            setting_of(owner, field.name).check(getattr(settings, field.name))
    return settings


def check_value(value: Any, hint: Any, place: str) -> None:
    """Against the range, the choices or the length that an annotation gives."""
    kind, meta = get_args(hint)
    if meta.max_length is not None and len(value) > meta.max_length:
        raise InputError(f"{place}: there are more than {meta.max_length}.")
    if (labels := (meta.extra or {}).get("labels")) and value not in labels:
        words = listed([str(word) for word in labels if word is not None], "or")
        raise InputError(f"{place}: {quoted(str(value))} is not {words}.")
    if meta.ge is None:
        return
    wanted, noun = (Integral, "a whole number") if kind is int else (Real, "a number")
    if not isinstance(value, wanted):
        raise InputError(f"{place}: {quoted(str(value))} is not {noun}.")
    check_range(value, meta.ge, meta.le, place)


def check_range(value: Any, low: float, high: float | Fraction | None, place: str) -> None:
    if not low <= value <= (inf if high is None else high):
        span = f"{low:,.15g} or more" if high is None else f"{low:,.15g} to {_shown(high, ',')}"
        raise InputError(f"{place}: {_shown(value)} is outside its range, {span}.")


def _shown(number: Any, grouping: str = "") -> str:
    """A whole number keeps all its digits."""
    if isinstance(number, Integral):
        return f"{number:{grouping}}"
    return f"{float(number):{grouping}.15g}"


def value_at(settings: object, path: str) -> Any:
    return reduce(getattr, path.split("."), settings)


def with_value(settings: T, path: str, value: object) -> T:
    name, _, rest = path.partition(".")
    own: Any = settings
    changed: T = replace(
        own, **{name: with_value(getattr(own, name), rest, value) if rest else value}
    )
    return changed
