"""A first mapping for a lab's files, from the columns' names and from how their values vary."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Ints
from core.data.chance import CHANCE
from core.data.columns import ranks, rows_of
from core.data.experiment import WHO
from core.data.formats.lab_files import FILE, LabFile, column_of, is_from_ztree
from core.data.mapping.choice_proposal import ChoiceFinder
from core.data.mapping.conversion import is_from_web_form, is_reshuffled, pair_up
from core.data.mapping.filters import passing
from core.data.mapping.mapping import PARTNER, Filter, Mapping, player_field
from core.data.mapping.payoff_columns import with_likely_payoffs
from core.data.mapping.players import names_in_fields
from core.data.opponents import OTHER_CHOICE, OTHERS, usable_columns
from core.data.sheet import Sheet, letters_of
from core.errors import InputError
from core.game.formula.game import NumberGame
from core.game.formula.syntax import MAX, MIN, SUM
from core.game.kinds import AnyGame
from core.game.symmetry import is_symmetric
from core.game.tree import Game

_ROWS_STUDIED = 50_000
_ID = "(id|nr|no|num|number)?"
_ASKING = "(your|which|what)(isyour)?"  # how a web form's question begins
_SEAT_NAMES = "playeridingroup|player|position"
_OF_OTHERS = "(other|opp|opponent|partner)s?{0}|{0}(of)?(other|opp|opponent|partner)s?"
# Patterns for a title's letters and digits, the likeliest first.
_NAMES = {
    "treatment": ("treatment", "treat|condition|sessionconfigtreatment|playertreatment"),
    "period": (
        "period",
        f"(subsession)?(period|round|trial){_ID}",
        "t|runde|periode",
        f"{_ASKING}(period|round).*",
    ),
    "supergame": (f"(supergame|match|block|sequence|part|game){_ID}",),
    "subject": (
        "uid|participantcode",
        f"(id)?(subject|subj|participant){_ID}",
        "id|playerid|person|responseid",
        "(your)?email(address|adresse)?|username",
    ),
    "role": ("(player)?role", "(player)?type", _SEAT_NAMES, f"{_ASKING}(player|role).*"),
    "cohort": (f"(match(ing)?group|ugroup|section|cohort|silo){_ID}",),
    "session": (f"(id)?sess(ion)?(code)?{_ID}", "date"),
    "group": (f"group{_ID}|groupidinsubsession",),
    "match": (f"(match|pair){_ID}",),
    PARTNER: (f"u?(partner|opponent|other|(group)?member)s?{_ID}s?",),
    OTHER_CHOICE: (_OF_OTHERS.format("(choice|action|decision|move|coop|number|effort)?"),),
    SUM: (_OF_OTHERS.format("(sum|total)"),),
    MIN: (_OF_OTHERS.format("min(imum)?"),),
    MAX: (_OF_OTHERS.format("max(imum)?"),),
    "choice": (
        "(player)?(choice|action|decision)",
        "(player|my|own)?(choice|action|decision|strategy|move|coop|defect|volunteer|contrib).*",
        f"{_ASKING}(choice|action|decision|strategy|move|doyou(choose|play|pick)).*",
    ),
    "infoset": ("infoset|informationset",),
    CHANCE: (CHANCE,),
    WHO: (WHO,),
}
_NUMBER = (
    f"({_ASKING}|my|own)?(number|effort|guess|bid|price|quantity|output|claim|request|entry|enter)"
)
_SEATED = "(p|player)?{0}{1}|{1}(p|player)?{0}"
_OTREE_FIELD = re.compile(r"(player|group)\.(?!(id_in_group|id_in_subsession|role|payoff)$).+")


def seat_column(table: Sheet) -> str | None:
    return next(iter(_named(table, _SEAT_NAMES)), None)


def shape_of(table: Sheet) -> tuple[str, ...]:
    return tuple(sorted(title.casefold() for title in table.columns))


def fits(mapping: Mapping, files: Sequence[LabFile]) -> bool:
    """Whether it was made for files of this shape."""
    try:
        return shape_of(files[0].table(mapping.table)) == mapping.shape
    except InputError:
        return False


def propose(files: Sequence[LabFile], given: Mapping, game: AnyGame | None) -> Mapping:
    """Fills in the table and the fields that `given` leaves open. The game may be unknown."""
    tables = files[0].tables
    name = given.table or max(tables, key=lambda title: _table_score(tables[title], given))
    table = files[0].table(name)
    mapping = replace(given, table=name, shape=shape_of(table))
    if not given.filters and not given.shape and is_from_ztree(table):
        mapping = replace(mapping, filters=_played_treatments(table, given))
    rows = np.flatnonzero(passing(table, mapping.filters))[:_ROWS_STUDIED]
    if len(rows):
        finder = _ColumnFinder(rows_of(table, rows), given)
        mapping = finder.for_game(replace(mapping, columns=finder.columns()), game)
        mapping = with_likely_payoffs(finder.table, finder.with_others(mapping, game), game)
    group = mapping.sources("group")
    if len(files) > 1 and group and "group" not in given.columns:
        found = [_groups(file, name, group) for file in files]
        if len(set().union(*found)) < sum(map(len, found)):  # each session counts from 1
            mapping = mapping.with_sources("group", (FILE, *group))
    return mapping


def _groups(file: LabFile, name: str, titles: tuple[str, ...]) -> set[str]:
    try:
        return set(column_of(file.table(name), titles[0]).labels)
    except InputError:  # the import says so
        return set()


def _named(table: Sheet, *patterns: str) -> list[str]:
    words = {t: letters_of(t) for t, c in table.columns.items() if any(c.labels)}
    found = (t for pattern in patterns for t, word in words.items() if re.fullmatch(pattern, word))
    return list(dict.fromkeys(found))


def _choices(table: Sheet) -> list[str]:
    own = [title for title in _named(table, ".*") if _OTREE_FIELD.fullmatch(title)]
    return _named(table, *_NAMES["choice"]) + own


def _table_score(table: Sheet, given: Mapping) -> tuple[int, bool, int, int]:
    titles = shape_of(table)
    asked = sum(title.casefold() in titles for each in given.columns.values() for title in each)
    known = sum(bool(_named(table, *_NAMES[field])) for field in ("period", "subject"))
    return asked, known == 2, bool(_choices(table)), len(table.lines)


def _played_treatments(table: Sheet, given: Mapping) -> tuple[Filter, ...]:
    """A z-Tree session's quiz and questionnaire are treatments too."""
    treatment = table.columns["treatment"]
    if titles := given.sources("choice") or _choices(table):
        choice = column_of(table, titles[0])
        played = np.unique(treatment.codes[choice.filled]).tolist()
        if len(played) < len(treatment.labels):
            return tuple(Filter("treatment", treatment.labels[code]) for code in played)
    return ()


class _ColumnFinder:
    def __init__(self, table: Sheet, given: Mapping) -> None:
        self.table, self.given = table, given
        self.found = dict(given.columns)

    def columns(self) -> dict[str, tuple[str, ...]]:
        found, asked = self.found, set(self.found)
        for field in ("treatment", "period"):
            found.setdefault(field, self._free(field)[:1])
        is_unnamed = not self._free("subject") and not any(map(found.get, ("subject", "choice")))
        if self.given.has_match_rows or (is_unnamed and self._seat()):
            found.setdefault("group", self._free("cohort", "group", "session")[:1])
            return found
        others = () if self.given.player_fields("choice") else _choices(self.table)[:1]
        found.setdefault("choice", tuple(others))
        if "treatment" not in asked and found["treatment"] and found["choice"]:
            # In oTree's wide export it may belong to another app's sessions.
            treatment, choice = (
                column_of(self.table, found[f][0]) for f in ("treatment", "choice")
            )
            if not (treatment.filled & choice.filled).any():
                found["treatment"] = ()
        for field in ("subject", "role", "infoset"):
            found.setdefault(field, self._free(field)[:1])
        for field in (CHANCE, WHO):
            if titles := self._free(field)[:1]:
                found.setdefault(field, titles)
        if not found["subject"] or not (found["period"] or self._is_one_round()):
            return found
        session = self._free("session")[:1]
        place = found.get("group", (*session, *self._free("cohort")[:1]))
        person = (*found["treatment"], *place, *found["subject"])
        rest = (*found["period"], *found["infoset"])
        outer = self._free("supergame")[:1]
        if outer and "period" not in asked and self._is_supergame(outer[0], person, rest):
            found["period"], rest = (*outer, *found["period"]), (*outer, *rest)
        # A "group" is independent if its subjects stay in it, and otherwise it is their match.
        group = self._free("group")[:1]
        repeated = self._count(*person, *rest) < len(self.table.lines)
        stays = repeated or self._count(*person, *group) == self._count(*person)
        inner = self._free("cohort")[:1] or (group if stays else ())
        if self._count(*session, *inner) == self._count(*inner) and inner:
            session = ()
        found.setdefault("group", (*session, *inner))
        if not asked & {"match", PARTNER}:
            partner = next(filter(self._is_partner, self._free(PARTNER)), None)
            match = self._free("match")[:1]
            if match and not stays:  # matches may be numbered within each such group
                met = (*found["treatment"], *found["group"], *found["period"], *match)
                is_within = self._count(*met) < self._count(*met, *group) < len(self.table.lines)
                match = (*group, *match) if is_within else match
            found[PARTNER] = (partner,) if partner and not match else ()
            found["match"] = () if found[PARTNER] else match or self._free("group")[:1]
        return found

    def for_game(self, mapping: Mapping, game: AnyGame | None) -> Mapping:
        """Settles what depends on the game: whether there are roles, and each one's columns."""
        given, is_asked = self.given, bool(self.given.player_fields("choice"))
        if isinstance(game, NumberGame):
            if not mapping.player_fields("choice") and not mapping.sources("choice"):
                mapping = mapping.with_sources("choice", tuple(_named(self.table, _NUMBER)[:1]))
            return mapping if "role" in given.columns else mapping.with_sources("role", ())
        has_seats = all(map(mapping.sources, ("role", "period", "subject")))
        is_open = has_seats and not is_asked and "role" not in given.columns
        if is_open and self._is_seat(mapping.sources("role")[0], game):
            return mapping.with_sources("role", ())
        if isinstance(game, Game) and (is_asked or not given.sources("choice")):
            mapping = self._with_choices(mapping, game)
        if is_asked and self._may_be_matches() and not mapping.has_match_rows:
            ids = {player_field("subject", name): () for name in mapping.players}
            group = self._free("cohort", "group", "session")[:1]
            mapping = mapping.with_defaults(ids | {"group": group})
        return mapping

    def _with_choices(self, mapping: Mapping, game: Game) -> Mapping:
        # Where players move several times, choice1 and choice2 may count the moves.
        proposed = [f for f in mapping.player_fields("choice") if f not in self.given.columns]
        columns = {f: t for f, t in mapping.columns.items() if f not in proposed}
        bare = replace(mapping, columns=columns)
        matches = self._ranks(*self._titles("treatment", "group", "period", "match"))
        if not (found := ChoiceFinder(self.table, bare, game, matches).columns()):
            return mapping
        if proposed and not all(own for field, own in found.items() if "choice" in field):
            return mapping
        if not self.given.sources("choice"):
            bare = bare.with_sources("choice", ())
        if self._may_be_matches() and not bare.has_match_rows:
            names = names_in_fields(bare, game)
            ids = {player_field("subject", name): self._ids(at) for at, name in enumerate(names, 1)}
            found = ids | found
            if "group" not in bare.columns:
                bare = bare.with_sources("group", self._free("cohort", "group", "session")[:1])
        return bare.with_defaults(found)

    def _may_be_matches(self) -> bool:
        """Whether nothing says that a row is one subject's."""
        is_asked = any(map(self.given.sources, ("subject", "role", "choice")))
        is_named = _named(self.table, *_NAMES["subject"], _NAMES["role"][0])
        return not (is_asked or is_named or is_from_web_form(self.table))

    def with_others(self, mapping: Mapping, game: AnyGame | None) -> Mapping:
        """What the others did, where nothing says who they were."""
        if mapping.has_match_rows or mapping.sources("match") or mapping.sources(PARTNER):
            return mapping
        found = {f: self._free(f)[:1] for f in (usable_columns(game) if game else OTHERS)}
        return mapping.with_defaults({field: own for field, own in found.items() if own})

    def _is_seat(self, title: str, game: AnyGame | None) -> bool:
        """Such as oTree's id_in_group, which every match has, whether its players differ or not."""
        is_numbering = title in _named(self.table, _SEAT_NAMES)
        reshuffled = is_reshuffled(
            column_of(self.table, title),
            self._ranks(*self._titles("treatment", "group", "subject")),
            self._ranks(*self._titles("period")),
        )
        if game is None:  # a missing role is refused later, and a false one might not be
            return is_numbering and reshuffled
        return (is_numbering or reshuffled) and is_symmetric(game)

    def _is_one_round(self) -> bool:
        titles = self._titles("treatment", "subject", "role", "infoset")
        return self._count(*titles) == len(self.table.lines)

    def _titles(self, *fields: str) -> list[str]:
        return [title for field in fields for title in self.found.get(field, ())]

    def _free(self, *kinds: str) -> tuple[str, ...]:
        used = {title.casefold() for titles in self.found.values() for title in titles}
        named = _named(self.table, *(pattern for kind in kinds for pattern in _NAMES[kind]))
        return tuple(title for title in named if title.casefold() not in used)

    def _ranks(self, *titles: str) -> Ints:
        parts = [column_of(self.table, title).codes for title in titles]
        return ranks(np.zeros_like(self.table.lines), *parts)

    def _count(self, *titles: str) -> int:
        return int(self._ranks(*titles).max()) + 1

    def _is_supergame(self, title: str, person: tuple[str, ...], when: tuple[str, ...]) -> bool:
        """Rounds start again in each, and unlike a match it holds more than one "group"."""
        group, place = self._free("group")[:1], person[:-1]
        wide = not group or self._count(*place, title) < self._count(*place, title, *group)
        rows = len(self.table.lines)
        return wide and self._count(*person, *when) < self._count(*person, title, *when) == rows

    def _is_partner(self, title: str) -> bool:
        fields = [f for f in ("treatment", "group", "period", "subject") if self.found[f]]
        columns = {field: column_of(self.table, self.found[field][-1]) for field in fields}
        try:
            pair_up(
                replace(self.table, columns=columns | {f"{PARTNER}\0": self.table.columns[title]})
            )
        except InputError:
            return False
        return True

    def _seat(self) -> bool:
        """Finds columns such as id1, choice1, id2 and choice2."""
        seats: dict[str, tuple[str, ...]] = {}
        for seat in range(1, 100):
            choice = _named(self.table, _SEATED.format(seat, "(choice|action|decision|move|a)"))
            if not choice:
                break
            seats[player_field("subject", str(seat))] = self._ids(seat)
            seats[player_field("choice", str(seat))] = (choice[0],)
        if several := len(seats) > 2 and not self.given.player_fields():
            self.found |= seats
        return several

    def _ids(self, seat: int) -> tuple[str, ...]:
        return tuple(
            _named(self.table, _SEATED.format(seat, "(subject|id|player|participant)"))[:1]
        )
