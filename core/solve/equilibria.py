"""A game's Nash equilibria in connected sets, by the best method that its size allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, zip_longest

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.game.table import table_leaves
from core.game.tree import Game
from core.jobs import last
from core.solve.backward_induction import backward_induction
from core.solve.binary.equilibria import binary_equilibria, solves_exactly
from core.solve.by_subgames import constant_sum_value, solve_by_subgames
from core.solve.components import Component, perfect_first
from core.solve.partial.joining import among_points, joined
from core.solve.partial.lists import (
    absent_minded_equilibria,
    lone_points,
    one_more,
    pure_part,
    widened,
)
from core.solve.regret import is_regret_exact
from core.solve.rounding import exact_profile
from core.solve.strategic_form import StrategicForm
from core.solve.strategies import has_perfect_recall
from core.solve.subgames import Payoffs, has_perfect_information, subgame_roots
from core.solve.two_players.lemke import Exact, sequence_equilibrium
from core.solve.two_players.sequence_form import SequenceForm, has_sequence_form
from core.solve.two_players.tables import chooses_once, is_small_two_player, two_player_equilibria
from core.solve.two_players.trees import tree_equilibria

_INCOMPLETE = "The list of equilibria may be incomplete:"
_PART = "Each set may be part of a larger one."
_SEEKING = "The game is too large to solve in full, so only some equilibria are sought."
_FEW_STRATEGIES = 24  # of both players together
_STAGE_WORK = 15_000  # the squares of the sizes of the subgames that are solved in full
_LEAST_STAGE = 12  # nodes; a smaller subgame takes about as long


@dataclass(frozen=True, eq=False)
class Equilibria:
    """The list is proved complete, or was searched numerically, or else is partial."""

    game: Game
    components: tuple[Component, ...]  # perfect sets first
    complete: bool
    note: str = ""  # why the list may be incomplete, or is empty
    is_pending: bool = False  # then there is only the note so far
    value: Payoffs | None = None  # what every equilibrium pays two players with a constant sum


def find_equilibria(game: Game, trembles: tuple[Fraction, ...] = ()) -> Equilibria:
    """With `trembles`, one for each player, every action has at least that probability."""
    return last(search_equilibria(game, trembles))


def search_equilibria(game: Game, trembles: tuple[Fraction, ...] = ()) -> Iterator[Equilibria]:
    """A game that is too large to solve in full says so first, in a pending result."""
    floors = _checked(game, trembles)
    found = _in_full(game, floors)
    if found is None:
        yield Equilibria(game, (), False, _SEEKING, is_pending=True)
        found = _in_part(game, floors)
        if has_perfect_recall(game) and not any(floors) and not StrategicForm(game, floors).fits():
            found = replace(found, components=perfect_first(widened(game, found.components)))
    elif not any(floors) and len(subgame_roots(game)) > 1:
        profiles, _ = _subgame_perfect(game, floors)
        if found.complete:
            sets = among_points(game, found.components, profiles)
        else:
            sets = _with_subgame_perfect(game, floors, found.components, profiles)
        found = replace(found, components=perfect_first(sets))
    yield found if any(floors) else replace(found, value=constant_sum_value(game))


def _in_full(game: Game, floors: tuple[Fraction, ...]) -> Equilibria | None:
    """None if no method covers the whole game."""
    if solves_exactly(game):
        every = binary_equilibria(game, floors)
        note = "" if every else "This game has no equilibrium in behaviour strategies."
        return Equilibria(game, perfect_first(every), True, note)
    if game.is_absent_minded:
        return _searched(game, *absent_minded_equilibria(game, floors))
    form, found = StrategicForm(game, floors), None
    if has_sequence_form(game):
        found = _two_players(form)
    elif form.recalls and form.fits():
        from core.solve.many_players.product_sets import product_equilibria
        from core.solve.many_players.search import is_small_many_player, many_player_equilibria

        # In a table, linear equations are seldom enough.
        is_small_table = table_leaves(game) is not None and is_small_many_player(form)
        found = None if any(floors) or is_small_table else product_equilibria(form)
        if found is None and is_small_many_player(form):
            return _searched(game, *many_player_equilibria(form, form.tabulate()))
    return None if found is None else Equilibria(game, perfect_first(found), True)


def _two_players(form: StrategicForm) -> list[Component] | None:
    is_small = is_small_two_player(form) and form.fits()
    # The strategic form decides perfection where nobody chooses twice, but is slow when large.
    is_tree_first = not is_small or (sum(form.shape) > _FEW_STRATEGIES and not chooses_once(form))
    found = None
    if is_tree_first and not any(form.floors):
        found = tree_equilibria(SequenceForm(form.game, form.floors))
    if found is None and is_small:
        found = two_player_equilibria(form, form.tabulate())
    return found


def _searched(game: Game, found: list[Component], doubt: str) -> Equilibria:
    note = _note(found, f"{doubt}.") if doubt else ""
    return Equilibria(game, perfect_first(found), not doubt, note)


def _in_part(game: Game, floors: tuple[Fraction, ...]) -> Equilibria:
    form = StrategicForm(game, floors)
    why = "the game is too large to solve in full." if form.recalls else "a player forgets."
    found, pure = pure_part(form)
    profiles, more = np.empty((game.action_count, 0)), ""
    if len(subgame_roots(game)) > 1 or has_perfect_information(game):
        profiles, more = _subgame_perfect(game, floors)
    if profiles.size:
        found = _with_subgame_perfect(game, floors, found, profiles)
    elif is_regret_exact(game):
        found, more = one_more(game, floors, found)
    return Equilibria(game, perfect_first(found), False, _note(found, why, pure, more))


def _note(found: list[Component], *sentences: str) -> str:
    return " ".join(filter(None, [_INCOMPLETE, *sentences, _PART if found else ""]))


def _subgame_perfect(game: Game, floors: tuple[Fraction, ...]) -> tuple[Floats, str]:
    """Some such profiles, and a sentence on which."""
    if has_perfect_information(game) and not any(floors):
        induction = backward_induction(game)
        return induction.profiles, f"Backward induction gives {induction.count_text}."
    solved = solve_by_subgames(game, floors, _StageSolver(floors))
    profiles = np.array([each.profile() for each in solved], dtype=float)
    said = "It has subgame perfect ones, found subgame by subgame." if solved else ""
    return profiles.reshape(len(solved), game.action_count).T, said


def _with_subgame_perfect(
    game: Game, floors: tuple[Fraction, ...], found: Sequence[Component], profiles: Floats
) -> list[Component]:
    # With perfect information they are connected: where the best move changes, its player can mix.
    return joined(game, found, lone_points(game, floors, profiles), has_perfect_information(game))


class _StageSolver:
    """The first stages are solved in full. If there are many, the rest get one equilibrium."""

    def __init__(self, floors: tuple[Fraction, ...]) -> None:
        self._floors, self._work = floors, _STAGE_WORK

    def __call__(self, stage: Game) -> list[Exact]:
        floors = self._floors
        self._work -= max(len(stage.nodes), _LEAST_STAGE) ** 2
        if self._work < 0 and has_sequence_form(stage):
            one = sequence_equilibrium(stage, floors)
            if one is not None:
                return [one]
        sets = pure_part(StrategicForm(stage, floors))[0] if self._work < 0 else []
        found = sets or (_in_full(stage, floors) or _in_part(stage, floors)).components
        # Each set has its turn, and gives its least mixed points first.
        ranked = (sorted(own.points.T, key=lambda point: -point @ point) for own in found)
        points = (point for point in chain(*zip_longest(*ranked)) if point is not None)
        return [exact_profile(stage, point) for point in points]


def _checked(game: Game, trembles: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
    players = len(game.players)
    if len(trembles) not in (0, players):
        raise InputError(f"tremble: the game has {players} players, but got {len(trembles)}.")
    floors = trembles or (Fraction(0),) * players
    if min(floors) < 0:
        raise InputError(f"tremble: {float(min(floors)):g} is negative.")
    for infoset in game.infosets if any(floors) else ():
        count, floor = len(infoset.actions), floors[infoset.player]
        if count > 1 and floor * count >= 1:
            raise InputError(
                f"tremble: {float(floor):g} is too large. Player {infoset.player + 1} chooses "
                f"among {count} actions, so it must be below 1/{count}."
            )
    return floors
