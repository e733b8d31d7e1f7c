"""Proposing which column is which player's choice, where the game leaves one reading."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from core.arrays import Bools, Ints
from core.data.chance import CHANCE
from core.data.columns import taken
from core.data.formats.lab_files import column_of, title_in
from core.data.labels import find_name, number, whole_number
from core.data.mapping.mapping import Mapping, parts_of, player_field
from core.data.mapping.meanings import action_named, actions_of, is_yes_or_no
from core.data.mapping.missing import is_unreached
from core.data.mapping.players import choice_titles, moves_before, names_in_fields, player_named
from core.data.mapping.whole_match import is_alike_in_matches
from core.data.sheet import Sheet, letters_of
from core.game.action_sets import InfoSet
from core.game.symmetry import is_symmetric
from core.game.tree import Game

Titles = tuple[str, ...]
_FIRST_MOVE = re.compile("message|signal|offer|propos|sen[dt]")
_LATER_MOVE = re.compile("action|choice|decision|respon|reply|answer|return")
_SIZES = (("l", "h"), ("low", "high"), ("l", "m", "h"), ("low", "medium", "high"))


class ChoiceFinder:
    def __init__(self, table: Sheet, mapping: Mapping, game: Game, matches: Ints) -> None:
        self.table, self.mapping, self.game, self.matches = table, mapping, game, matches
        self.movers = [player for player, owned in enumerate(game.player_infosets) if owned]
        self.rows = dict.fromkeys(self.movers, np.ones(len(table.lines), dtype=bool))
        for title in mapping.sources("role")[:1]:
            role = column_of(table, title)
            players = [player_named(text, mapping, game) for text in role.labels]
            self.rows = {p: role.where(each == p for each in players) for p in self.movers}
        used = {
            title_in(table, title)
            for field, titles in mapping.columns.items()
            if field not in ("choice", CHANCE)
            for title in titles
        }
        self.free = [title for title in table.columns if title not in used]
        self.names = names_in_fields(mapping, game)

    def columns(self) -> dict[str, Titles]:
        """Nothing if one column holds everybody's choices."""
        mapping, found = self.mapping, dict[str, Titles]()
        if not self.movers or not all(rows.any() for rows in self.rows.values()):
            return {}
        is_asked = bool(mapping.player_fields("choice"))
        given = {parts_of(field)[1] for field in mapping.player_fields("choice")}
        by_set = {} if mapping.sources("infoset") else self._by_set()
        if not is_asked and not by_set and self._one_column_serves():
            return {}
        self.free = [t for t in self.free if not any(t in own for own in by_set.values())]
        for player in (p for p in self.movers if self.names[p] not in given):
            name = self.names[player]
            for at, title in enumerate(by_set.get(player, ())):
                infoset = str(at + 1) if by_set[player][1:] else ""
                found[player_field("choice", name, infoset)] = (title,)
            if player not in by_set:
                found[player_field("choice", name)] = self._choice(player)
        distinct = set(found.values()) - {()}
        if len(distinct) < len(found) and not (is_asked or by_set):
            return {}
        if len(distinct) < sum(map(bool, found.values())):
            return {}
        return found | self._sets(mapping.with_defaults(found))

    def _texts(self, title: str, rows: Bools) -> list[str]:
        labels = taken(column_of(self.table, title), rows).labels
        return [text for text in labels if not is_unreached(text, self.game)]

    def _holds(self, title: str, player: int, names: Sequence[str]) -> bool:
        """A few other words may be mistyped, which the import then names with their lines."""
        column = taken(column_of(self.table, title), self.rows[player])
        uses = zip(column.labels, np.bincount(column.codes).tolist(), strict=True)
        filled = {text: count for text, count in uses if not is_unreached(text, self.game)}
        others = [text for text in filled if find_name(text, names) is None]
        are_few = 2 * sum(filled[text] for text in others) < sum(filled.values())
        return are_few and all(number(text) is None for text in others)

    def _one_column_serves(self) -> bool:
        titles = self.mapping.sources("choice")
        if not self.mapping.sources("role"):
            return is_symmetric(self.game) or len(self.game.players) == 1
        return any(
            not is_alike_in_matches(column_of(self.table, title), self.matches)
            and all(self._texts(title, rows) for rows in self.rows.values())
            for title in titles
        )

    def _choice(self, player: int) -> Titles:
        """The one column that can hold this player's actions, or the one that stands out."""
        names = actions_of(self.game, player)
        fitting: list[Titles] = [
            (title,)
            for title in self.free
            if (texts := self._texts(title, self.rows[player]))
            and (
                self._holds(title, player, names)
                or (action_named(title, names) and is_yes_or_no(texts))
            )
        ]
        if any(number(name) is not None for name in names):  # many a column holds 1 and 2
            signs = self._signs(player)
            fitting = [own for own in fitting if any(sign(own[0]) for sign in signs)]
        return self._likeliest(fitting, player)

    def _signs(self, player: int) -> list[Callable[[str], object]]:
        first = next(node.infoset for node in self.game.nodes if node.infoset is not None)
        word = _FIRST_MOVE if first in self.game.player_infosets[player] else _LATER_MOVE
        others = ~self.rows[player]
        return [
            lambda title: others.any() and not self._texts(title, others),
            lambda title: letters_of(self.game.player_names[player]) in letters_of(title),
            lambda title: word.search(title.casefold()),
        ]

    def _likeliest(self, fitting: list[Titles], player: int) -> Titles:
        for sign in self._signs(player):
            fitting = [own for own in fitting if sign(own[0])] or fitting
        return fitting[0] if len(fitting) == 1 else ()

    def _by_set(self) -> dict[int, Titles]:
        """Columns that differ only in an ending that tells the set, as reply_low and reply_high."""
        game, found = self.game, {}
        if all(len(owned) <= 1 for owned in game.player_infosets):
            return {}
        in_turn = sorted(range(len(game.infosets)), key=lambda index: game.members[index][0])
        if _follow_one_another(game, in_turn):
            counted = [str(at + 1) for at in range(len(in_turn))]
            if len(series := list(self._series(in_turn, counted))) == 1:
                titles = dict(zip(in_turn, series[0], strict=True))
                return {p: tuple(titles[at] for at in game.player_infosets[p]) for p in self.movers}
        for player in (p for p in self.movers if game.player_infosets[p][1:]):
            owned = game.player_infosets[player]
            series = list(
                dict.fromkeys(
                    s for ends in _endings(game, player) for s in self._series(owned, ends)
                )
            )
            # Beside "reply", "other_reply" and "guessed_reply" are not the subject's own choices.
            plain = [
                own for own in series if all(letters_of(own[0]) in letters_of(s[0]) for s in series)
            ]
            if titles_of_sets := self._likeliest(plain or series, player):
                found[player] = titles_of_sets
        return found

    def _series(self, sets: Sequence[int], endings: Sequence[str]) -> Iterator[Titles]:
        titles, ends = (
            {letters_of(title): title for title in self.free},
            list(map(letters_of, endings)),
        )
        if not all(ends) or len(set(ends)) < len(ends):
            return
        for stem in (word.removesuffix(ends[0]) for word in titles if word.endswith(ends[0])):
            series = tuple(titles.get(stem + end, "") for end in ends)
            if stem and all(series):
                infosets = [self.game.infosets[index] for index in sets]
                columns = list(zip(series, infosets, strict=True))
                is_filled = any(self._texts(title, self.rows[s.player]) for title, s in columns)
                if is_filled and all(self._suits(title, infoset) for title, infoset in columns):
                    yield series

    def _suits(self, title: str, infoset: InfoSet) -> bool:
        """It holds the set's actions, or codes for actions that are words, or nothing."""
        names, texts = infoset.names, self._texts(title, self.rows[infoset.player])
        codes = range(len(names) + 1 if all(number(name) is None for name in names) else 0)
        are_codes = all(whole_number(text) in codes for text in texts)
        return are_codes or self._holds(title, infoset.player, names)

    def _sets(self, mapping: Mapping) -> dict[str, Titles]:
        """For each player with one column of choices, the column that names their set."""
        game, found = self.game, dict[str, Titles]()
        common = [column_of(self.table, title) for title in mapping.sources("infoset")]
        if not all(is_alike_in_matches(column, self.matches) for column in common):
            return {}  # each row names its own set
        chosen = {
            title
            for index in range(len(game.infosets))
            for title in choice_titles(mapping, game, index)
        }
        for player in self.movers:
            name, owned = self.names[player], game.player_infosets[player]
            field, (mover, moves) = player_field("infoset", name), moves_before(game, player)
            if player_field("choice", name) not in mapping.columns:
                continue
            if len(owned) == 1:
                found |= {field: ()} if common else {}
            elif mover is not None:
                before = {choice_titles(mapping, game, at) for at in game.player_infosets[mover]}
                found[field] = before.pop() if len(before) == 1 else ()
            elif not common:
                names = [game.infosets[index].label for index in owned], list(moves)
                fitting = [
                    title
                    for title in self.free
                    if title not in chosen and any(self._holds(title, player, own) for own in names)
                ]
                found[field] = (fitting[0],) if len(fitting) == 1 else ()
        return found


def _follow_one_another(game: Game, sets: Sequence[int]) -> bool:
    firsts = [game.members[index][0] for index in sets]
    return all(before < after <= game.last_below[before] for before, after in pairwise(firsts))


def _endings(game: Game, player: int) -> Iterator[Sequence[str]]:
    """The ways in which titles can tell a player's sets apart."""
    owned, moves = game.player_infosets[player], moves_before(game, player)[1]
    yield [game.infosets[index].label for index in owned]
    if _follow_one_another(game, owned):
        yield [str(at + 1) for at in range(len(owned))]
    if len(moves) == len(owned):
        yield (names := sorted(moves, key=moves.__getitem__))
        amounts = [value for value in map(number, names) if value is not None]
        for sizes in (each for each in _SIZES if len(each) == len(set(amounts)) == len(names)):
            yield [sizes[sorted(amounts).index(amount)] for amount in amounts]
