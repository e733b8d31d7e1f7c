"""Who chooses among which actions: what every kind of game has, be it a tree or not.

A *profile* is an array with one row for each action of each information set, in the order of
`infosets`. Further axes are a batch of profiles.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from core.arrays import Floats, Ints, ratio, read_only


def distinct_names(labels: tuple[str, ...], blank: str = "{}") -> tuple[str, ...]:
    """Names that tell the labels apart, since a file may leave them empty or repeat them."""
    names = [label.strip() or blank.format(at) for at, label in enumerate(labels, 1)]
    while len(uses := Counter(names)) < len(names):
        names = [name if uses[name] == 1 else f"{name} ({at})" for at, name in enumerate(names, 1)]
    return tuple(names)


@dataclass(frozen=True)
class InfoSet:
    player: int  # from 0
    number: int  # within the player, from 1, in order of first appearance
    label: str
    actions: tuple[str, ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return distinct_names(self.actions)

    @cached_property
    def by_name(self) -> tuple[int, ...]:
        """The actions' positions in an order that does not depend on the file's."""
        return tuple(sorted(range(len(self.actions)), key=self.names.__getitem__))

    @cached_property
    def numbers(self) -> Floats | None:
        """The actions' values, if each is named by a different number."""
        try:
            values = np.array([float(name.replace("−", "-")) for name in self.names])
        except ValueError:
            return None
        are_usable = (abs(values) < 1e100).all() and len(set(values)) == len(values)
        return read_only(values) if are_usable else None

    @cached_property
    def by_value(self) -> Ints:
        """The actions' positions from the least number up, or else as they are listed."""
        values = np.arange(len(self.actions)) if self.numbers is None else self.numbers
        return read_only(np.argsort(values))


class ActionSets:
    """A kind of game subclasses this, is hashable, and registers its `batched.values_of`."""

    title: str
    players: tuple[str, ...]
    infosets: tuple[InfoSet, ...]  # by player, then by number

    @property
    def seats_a_role(self) -> int:
        """How many subjects of each role meet in one match."""
        return 1

    @cached_property
    def player_names(self) -> tuple[str, ...]:
        return distinct_names(self.players, "Player {}")

    @cached_property
    def rows(self) -> tuple[range, ...]:
        """Each information set's rows in a profile."""
        ends = list(accumulate((len(infoset.actions) for infoset in self.infosets), initial=0))
        return tuple(map(range, ends, ends[1:]))

    @cached_property
    def choice_sets(self) -> tuple[int, ...]:
        """The information sets that offer more than one action."""
        return tuple(index for index, rows in enumerate(self.rows) if len(rows) > 1)

    @cached_property
    def first_rows(self) -> Ints:
        return read_only(np.array([rows.start for rows in self.rows], dtype=np.intp))

    @cached_property
    def rows_by_name(self) -> tuple[list[int], ...]:
        """Each set's rows in an order that does not depend on the file's order of actions."""
        sets = zip(self.rows, self.infosets, strict=True)
        return tuple([rows[at] for at in infoset.by_name] for rows, infoset in sets)

    @cached_property
    def name_order(self) -> list[int]:
        return [row for rows in self.rows_by_name for row in rows]

    @cached_property
    def row_names(self) -> tuple[str, ...]:
        return tuple(name for infoset in self.infosets for name in infoset.names)

    @cached_property
    def row_infoset(self) -> tuple[int, ...]:
        return tuple(index for index, rows in enumerate(self.rows) for _ in rows)

    @cached_property
    def row_player(self) -> tuple[int, ...]:
        return tuple(self.infosets[index].player for index in self.row_infoset)

    @property
    def action_count(self) -> int:
        return len(self.row_infoset)

    @cached_property
    def player_infosets(self) -> tuple[tuple[int, ...], ...]:
        owned: list[list[int]] = [[] for _ in self.players]
        for index, infoset in enumerate(self.infosets):
            owned[infoset.player].append(index)
        return tuple(map(tuple, owned))

    @cached_property
    def countable_actions(self) -> tuple[str, ...]:
        """Those that a single number can refer to: each is one of just two at some set."""
        return tuple(sorted({name for s in self.infosets if len(s.names) == 2 for name in s.names}))

    def _names_of(self, owned: tuple[int, ...]) -> list[str]:
        """For the sets of a player who has several."""
        return [f"set {self.infosets[index].number}" for index in owned]

    @cached_property
    def set_names(self) -> tuple[str, ...]:
        """What tells each set from its player's others, such as "if Low", if there are any."""
        names: list[str] = []
        for owned in self.player_infosets:
            names += (
                distinct_names(tuple(self._names_of(owned))) if owned[1:] else [""] * len(owned)
            )
        return tuple(names)

    def mover_name(self, index: int) -> str:
        """Such as "Worker, if Low". It is for people to read: files go by the set's number."""
        player, which = self.player_names[self.infosets[index].player], self.set_names[index]
        return f"{player}, {which}" if which else player

    def action_title(self, row: int) -> str:
        return f"{self.mover_name(self.row_infoset[row])}: {self.row_names[row]}"

    def set_totals(self, amounts: Floats, axis: int = 0) -> Floats:
        """For each action along the axis, the sum over its information set."""
        return np.add.reduceat(amounts, self.first_rows, axis).take(self.row_infoset, axis)

    def shares(self, amounts: Floats, axis: int = 0) -> Floats:
        """Scaled to sum to 1 at each information set; NaN where they sum to 0."""
        return ratio(amounts, self.set_totals(amounts, axis))

    def uniform(self) -> Floats:
        sizes = np.fromiter(map(len, self.rows), int)
        return np.repeat(1 / sizes, sizes)
