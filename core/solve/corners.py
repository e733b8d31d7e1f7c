"""A set of equilibria that is known by its corners, and what they prove about its perfection."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from core.arrays import Floats
from core.game.tree import Game
from core.jobs import checkpoint
from core.solve.components import Component, Perfection, component_of
from core.solve.dominance import never_perfect
from core.solve.patches import Patch, blends, interchangeable
from core.solve.strategic_form import Behaviour, Form, Mixture, Mixtures

# Actions of a free set that each get a point. No complete list has more; a larger set gets two.
_MOST_TURNS = 150
_MAX_CELLS = 200_000  # points times actions, beyond which a free set has its turns only once


class Corners:
    """At a set that a corner leaves out, every choice gives an equilibrium."""

    def __init__(self, form: Form, group: list[Mixtures]) -> None:
        self.game, self._floors, self._group = form.game, form.floors, group
        self._choices = [rows for rows in self.game.rows if len(rows) > 1]
        self._play: dict[tuple[int, Mixture], Behaviour] = {}
        distinct: dict[frozenset[tuple[int, Fraction]], Behaviour] = {}
        for equilibrium in group:
            corner: Behaviour = {}
            for key in enumerate(equilibrium):
                if key not in self._play:
                    self._play[key] = form.behaviour(*key)
                corner |= self._play[key]
            distinct[frozenset(corner.items())] = corner
            checkpoint()
        self.corners = list(distinct.values())

    def _free(self, corner: Behaviour) -> list[range]:
        return [rows for rows in self._choices if rows.start not in corner]

    def _means(self, corner: Behaviour, row: int) -> bool:
        """Whether the action is played more often than by trembling."""
        return corner.get(row, 0) > self._floors[self.game.row_player[row]]

    def avoids(self, excluded: frozenset[int]) -> bool:
        """Whether some point of the set plays none of these rows."""
        return any(not any(self._means(c, row) for row in excluded) for c in self.corners)

    def perfection(self, excluded: frozenset[int], has_perfect: bool) -> Perfection:
        """From the rows that no perfect equilibrium plays, and whether one is known to be here."""
        if not self.avoids(excluded):
            return "no"
        if all(self._means(c, row) for c in self.corners for rows in self._choices for row in rows):
            return "yes"
        if not has_perfect:
            return "undecided"
        if any(row not in c or self._means(c, row) for c in self.corners for row in excluded):
            return "partly"
        is_point = len(self.corners) == 1 and not self._free(self.corners[0])
        return "yes" if is_point else "undecided"

    def component(self, perfect: Perfection, digits: int = 12) -> Component:
        """Points that agree to so many digits are listed once."""
        game, points, turned = self.game, list[Floats](), set[int]()
        for corner in self.corners:
            free = [game.row_infoset[rows.start] for rows in self._free(corner)]
            fixed = [float(corner.get(row, 1)) for row in range(game.action_count)]
            # Each free action has its turn, so that the points span the set's bounds.
            is_full = len(points) * game.action_count > _MAX_CELLS
            sizes = [len(game.rows[at]) for at in free if not (is_full and at in turned)]
            turned.update(free)
            for turn in range(max((n if n <= _MOST_TURNS else 2 for n in sizes), default=1)):
                for at in free:
                    for place, row in enumerate(game.rows_by_name[at]):
                        fixed[row] = float(place == turn % len(game.rows[at]))
                points.append(np.array(fixed))
            checkpoint()
        table = np.array(points).T
        _, order = np.unique(-table[game.name_order].round(digits), axis=1, return_index=True)
        return component_of(table[:, order], perfect, (), self._patches)

    def _patches(self) -> Iterator[Patch]:
        return blends(self.game, interchangeable(self._group), self._play)


def complete_list(
    form: Form,
    groups: list[list[Mixtures]],
    uses_every_best_reply: Callable[[list[Mixtures]], bool] = lambda _: False,
) -> list[Component]:
    """From the corners of all the sets that there are, in their order."""
    sets = [Corners(form, group) for group in groups]
    excluded = never_perfect(form.game, form.floors)
    # There is a perfect equilibrium, so if only one set can hold it, that set does.
    only = sum(corners.avoids(excluded) for corners in sets) == 1
    found = []
    for corners, group in zip(sets, groups, strict=True):
        regular = len(corners.corners) == 1 and uses_every_best_reply(group)
        found.append(corners.component(corners.perfection(excluded, only or regular)))
    return found


def in_order(game: Game, components: list[Component]) -> list[Component]:
    """By their first points, whatever order the solver met them in."""
    return sorted(
        components, key=lambda component: (-component.points[game.name_order, 0]).tolist()
    )
