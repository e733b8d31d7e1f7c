"""How a lab's table becomes the data format, as one frozen value, and its file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import msgspec

from core.data.chance import CHANCE
from core.data.experiment import WHO
from core.data.identifying import has_identifier, is_flag, is_name, is_personal_value
from core.data.labels import sameness
from core.data.letter_case import LetterCase
from core.data.opponents import OTHERS
from core.data.payoff_check import Payoffs
from core.data.payoff_titles import PAYOFF
from core.data.personal import digest, is_digest
from core.data.sheet import FIELDS
from core.errors import InputError, listed, quoted
from core.files import DEFAULT_ENCODING, open_text

FORMAT, VERSION = "selten-lab mapping", 1
PARTNER = "partner"
_SEAT = re.compile(r"(subject|choice)([1-9][0-9]?)")  # short for subject:1 and choice:1
_ALL_FIELDS = (*FIELDS[:6], PARTNER, *FIELDS[6:], *OTHERS, CHANCE, PAYOFF, WHO)
_MATCH_FIELDS = (*FIELDS[:3], CHANCE)
_PLAYER_KINDS = ("subject", "choice", "infoset")  # those that say what a row holds


def player_field(kind: str, player: str, infoset: str = "") -> str:
    """Such as "choice:Buyer@2": the column of Buyer's choice at their second information set."""
    return f"{kind}:{player}@{infoset}" if infoset else f"{kind}:{player}"


def parts_of(field: str) -> tuple[str, str, str]:
    """Its kind, its player and its information set. The last two may be empty."""
    kind, _, rest = field.partition(":")
    player, _, infoset = rest.partition("@")
    return kind, player.strip(), infoset.strip()


@dataclass(frozen=True)
class Filter:
    """Of several values to keep in one column, a row needs any one."""

    column: str
    value: str
    keep: bool = True


class PersonalFilter(Filter):
    """On a column that was found to be personal in the files. Its value is never saved."""


@dataclass(frozen=True)
class Meaning:
    value: str  # in the file
    means: str  # in the game; for a choice, nothing means that none was made
    role: str = ""  # the only role whose choice this is about, with "@2" for only their second set


def meaning_of(meanings: Sequence[Meaning], value: str, role: str = "") -> str | None:
    wanted = sameness(value), sameness(role)
    alike = (m.means for m in reversed(meanings) if (sameness(m.value), sameness(m.role)) == wanted)
    return next(alike, None)


@dataclass(frozen=True)
class Mapping:
    table: str = ""
    # By field. A player's own field holds for that player, in place of the plain one.
    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)
    filters: tuple[Filter, ...] = ()
    roles: tuple[Meaning, ...] = ()
    actions: tuple[Meaning, ...] = ()
    small_counts: bool = False  # whole numbers are counts out of 100, however small they all are
    letter_case: LetterCase = "ask"  # of treatments or groups that differ only in that
    keep_personal: bool = False  # names, addresses and the like
    payoffs: Payoffs = "checked"  # what to do if the column contradicts the game
    encoding: str = DEFAULT_ENCODING
    shape: tuple[str, ...] = ()  # the titles of the table that it was made for

    def sources(self, field: str) -> tuple[str, ...]:
        is_idle = self.has_match_rows and field in _ALL_FIELDS and field not in _MATCH_FIELDS
        return () if is_idle else self.columns.get(field, ())

    def player_fields(self, kind: str = "") -> list[str]:
        """Without a kind, those that say what a row holds, which a payoff does not."""
        own = (field for field in self.columns if parts_of(field)[1])
        return [f for f in own if parts_of(f)[0] in ((kind,) if kind else _PLAYER_KINDS)]

    @property
    def payoff_fields(self) -> list[str]:
        """None if the mapping leaves the payoffs open. A field without a column declines them."""
        return [field for field in self.columns if parts_of(field)[0] == PAYOFF]

    @property
    def players(self) -> list[str]:
        """Those who have fields of their own."""
        return list(dict.fromkeys(parts_of(field)[1] for field in self.player_fields()))

    @property
    def has_match_rows(self) -> bool:
        """Then each player has a field for their subject, even if the file has no ids."""
        return bool(self.player_fields("subject"))

    def as_saved(self) -> Self:
        """Unless personal data is kept, a filter has a digest in place of a personal value.

        A value alone seldom shows that it is one, so `with_personal_filters` comes first.
        """
        if self.keep_personal:
            return self
        fields = (field for field in self.columns if field.startswith(("subject", PARTNER)))
        people = {title.casefold() for field in fields for title in self.columns[field]}

        def hidden(each: Filter) -> Filter:
            names = each.column.casefold() in people and is_name(each.value)
            is_marked = isinstance(each, PersonalFilter) and not is_flag(each.value)
            is_personal = is_marked or names or is_personal_value(each.column, each.value)
            is_shown = is_personal and not is_digest(each.value)
            return Filter(each.column, digest(each.value) if is_shown else each.value, each.keep)

        return replace(
            self,
            filters=tuple(map(hidden, self.filters)),
            roles=tuple(each for each in self.roles if not has_identifier(each.value)),
            actions=tuple(m for m in self.actions if not has_identifier(f"{m.value}\n{m.role}")),
            columns={name: own for name, own in self.columns.items() if not has_identifier(name)},
        )

    def with_defaults(self, columns: dict[str, tuple[str, ...]]) -> Self:
        """These, for the fields that are still open."""
        given = set(map(_same_field, self.columns))
        new = {name: titles for name, titles in columns.items() if _same_field(name) not in given}
        return replace(self, columns=self.columns | new)

    def with_sources(self, field: str, sources: tuple[str, ...]) -> Self:
        """A match and a partner's id say the same, so one replaces the other."""
        if seat := _SEAT.fullmatch(field):
            seated = self.with_defaults({player_field("subject", seat[2]): ()})
            return seated.with_sources(player_field(seat[1], seat[2]), sources)
        rival = {"match": PARTNER, PARTNER: "match"}.get(field) if sources else None
        gone = {rival} | {n for n in self.columns if _same_field(n) == _same_field(field)} - {field}
        columns = {name: old for name, old in self.columns.items() if name not in gone}
        return replace(self, columns=columns | {field: sources})

    @property
    def fields(self) -> list[str]:
        """Those that count, for this layout of the rows."""
        plain = _MATCH_FIELDS if self.has_match_rows else _ALL_FIELDS
        return [*plain, *self.player_fields(), *self.player_fields(PAYOFF)]

    def __str__(self) -> str:
        parts = [f"{name}={'+'.join(self.sources(name))}" for name in self.fields]
        table = f" of table {quoted(self.table)}" if self.table else ""
        chosen = ", ".join(part for part in parts if not part.endswith("="))
        return f"Columns{table}: {chosen}." if chosen else ""


def _same_field(name: str) -> tuple[object, ...]:
    return tuple(map(sameness, parts_of(name)))


def check_field(name: str) -> str:
    kind, player, infoset = parts_of(name)
    is_of_player = player and kind in (("choice",) if infoset else (*_PLAYER_KINDS, PAYOFF))
    if name not in _ALL_FIELDS and not _SEAT.fullmatch(name) and not is_of_player:
        more = ["choice:PLAYER@SET", *(f"{each}:PLAYER" for each in (*_PLAYER_KINDS, PAYOFF))]
        known = listed([*_ALL_FIELDS, *more], "or", most=30)
        raise InputError(f"there is no field {quoted(name)}. A field is {known}.")
    return name


class _Envelope(msgspec.Struct):
    format: str
    version: int
    mapping: msgspec.Raw


def mapping_text(mapping: Mapping) -> str:
    saved = msgspec.json.encode(mapping.as_saved())
    envelope = _Envelope(FORMAT, VERSION, msgspec.Raw(saved))
    return msgspec.json.format(msgspec.json.encode(envelope)).decode() + "\n"


def parse_mapping(text: str, name: str) -> Mapping:
    try:
        envelope = msgspec.json.decode(text, type=_Envelope)
        if (envelope.format, envelope.version) != (FORMAT, VERSION):
            found = f"{quoted(envelope.format)}, version {envelope.version}"
            raise InputError(f"it is {found}, and this program reads version {VERSION}")
        mapping = msgspec.json.decode(envelope.mapping, type=Mapping)
        for key in msgspec.json.decode(envelope.mapping).keys() - vars(mapping).keys():
            raise InputError(f"{quoted(key)} is no part of one")
        seats = {f: t for f, t in mapping.columns.items() if _SEAT.fullmatch(check_field(f))}
        mapping = replace(
            mapping, columns={f: t for f, t in mapping.columns.items() if f not in seats}
        )
        for seat, titles in seats.items():
            mapping = mapping.with_sources(seat, titles)
        "x".encode(mapping.encoding)
    except (ValueError, LookupError, RecursionError, msgspec.DecodeError) as error:
        cause = str(error).rstrip(".")
        raise InputError(f"{name}: cannot be read as a saved mapping: {cause}.") from None
    return mapping


def read_mapping(path: Path) -> Mapping:
    with open_text(path, 5) as file:
        return parse_mapping(file.read(), path.name)
