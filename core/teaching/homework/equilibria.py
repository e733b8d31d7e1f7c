"""The task “find these equilibria”. It asks for all only where the list is proved complete."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import prod

import numpy as np

from core.errors import InputError, listed
from core.game.batched import values_of
from core.game.formula.game import NumberGame
from core.game.formula.places import numbers_text
from core.game.formula.values import number_values
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.game.words import number_text, span_text
from core.solve.components import Component
from core.solve.equilibria import Equilibria, find_equilibria
from core.solve.numbers.equilibria import pure_equilibria
from core.solve.payoff_matrix import Cell, PayoffMatrix, payoff_matrix
from core.solve.strategies import count_strategies, has_perfect_recall
from core.teaching import writing
from core.teaching.by_hand.board import spans
from core.teaching.homework.game_text import MOST_CELLS, is_table
from core.teaching.homework.paper import Block, Cells, Exercise, Room, Text
from core.teaching.steps.indifference import indifference_steps
from core.teaching.steps.profiles import mixed_equilibria, support_text
from core.teaching.steps.sums import payoff, payoffs_text

TITLE = "Find these equilibria"
_MOST_ACTIONS, _MOST_SETS = 12, 7  # for a whole list to be found by hand
_MOST_COLUMNS, _MOST_ENDS, _MOST_NUMBERS = 6, 4, 24
_ROUNDING = 1e-9
_ALL = (
    "Find all Nash equilibria, mixed ones included. Give the probability of each action. If "
    "equilibria form a connected set, give each action's least and greatest probability in it."
)


def equilibria_exercise(game: AnyGame) -> Exercise:
    if isinstance(game, NumberGame):
        return _symmetric(game)
    if not has_perfect_recall(game):
        raise InputError("A player forgets an earlier move, so a table's best replies can mislead.")
    if (cells := prod(count_strategies(game))) > MOST_CELLS:
        raise InputError(f"The strategic form has {cells:,} cells, and the limit is {MOST_CELLS}.")
    pure = _pure(payoff_matrix(game))
    why = f"a full list of equilibria over {game.action_count} actions is too much by hand"
    if game.action_count <= _MOST_ACTIONS:
        found = find_equilibria(game)
        if found.complete and len(found.components) <= _MOST_SETS:
            return _with_all(pure, found)
        why = "the list of mixed equilibria is not proved complete"
        if found.complete:
            why = f"all {len(found.components)} sets of equilibria are too many by hand"
    return replace(pure, narrowed=f"Only pure equilibria are asked for, since {why}.")


def _pure(matrix: PayoffMatrix) -> Exercise:
    question = "Find all Nash equilibria in pure strategies, or show that there is none."
    if not is_table(matrix.game):
        question = (
            f"Write down the strategic form. {question} A strategy need not say what to do where "
            "the player's own earlier moves cannot lead."
        )
    rows = [
        (*_names(matrix, cell), payoffs_text(list(matrix.payoffs[cell])))
        for cell in np.ndindex(matrix.shape)
        if matrix.best_replies[cell].all()
    ]
    answer: list[Block] = [Text("No equilibrium is in pure strategies.")]
    if rows:
        table = Cells(((*matrix.game.player_names, "Payoffs"), *rows), names=len(matrix.shape))
        answer = [Text("These are all the equilibria in pure strategies:"), table]
    lead = "A star marks a best reply. A pure equilibrium is a cell in which every payoff has one."
    return Exercise(TITLE, (Text(question), Room(8)), tuple(answer), (Text(lead), _starred(matrix)))


def _names(matrix: PayoffMatrix, cell: Cell) -> Iterator[str]:
    return (names[at] for names, at in zip(matrix.names, cell, strict=True))


def _starred(matrix: PayoffMatrix) -> Cells:
    def paid(cell: Cell) -> str:
        pairs = zip(matrix.payoffs[cell], matrix.best_replies[cell], strict=True)
        return ", ".join(payoff(value).text + ("*" if is_best else "") for value, is_best in pairs)

    players = matrix.game.player_names
    if len(players) == 2 and matrix.shape[1] <= _MOST_COLUMNS:
        rows = (
            (name, *(paid((row, column)) for column in range(matrix.shape[1])))
            for row, name in enumerate(matrix.names[0])
        )
        return Cells(((" \\ ".join(players), *matrix.names[1]), *rows))
    cells = ((*_names(matrix, cell), paid(cell)) for cell in np.ndindex(matrix.shape))
    return Cells(((*players, "Payoffs"), *cells), names=len(players))


def _action_names(game: Game, row: int) -> tuple[str, str]:
    index = game.row_infoset[row]
    return game.mover_name(index) if row == game.rows[index].start else "", game.row_names[row]


def _is_wide(component: Component) -> bool:
    return bool((component.high - component.low > _ROUNDING).any())


def _with_all(pure: Exercise, found: Equilibria) -> Exercise:
    game, sets = found.game, found.components
    titles = [f"{'Set' if _is_wide(own) else 'No.'} {at}" for at, own in enumerate(sets, 1)]
    rows = (
        (*_action_names(game, row), *(span_text(own.low[row], own.high[row]) for own in sets))
        for row in range(game.action_count)
    )
    answer: list[Block] = [
        Text("These are all the Nash equilibria. The list is proved complete."),
        Cells((("Who", "Action", *titles), *rows), names=2),
    ]
    if any(map(_is_wide, sets)):
        note = "Each range is over its whole set, so not all values need go together."
        answer.append(Text(note, "note"))
    working = [*pure.working, *_indifference(game)]
    for title, own in zip(titles, sets, strict=True):
        working += _ends(game, title, own) if _is_wide(own) else ()
    question = (*pure.question, Text(_ALL), Room(10))
    return Exercise(TITLE, question, (*pure.answer, *answer), tuple(working))


def _indifference(game: Game) -> Iterator[Block]:
    with suppress(InputError):  # nobody need mix where play comes
        for profile in mixed_equilibria(game):
            yield Text(f"An equilibrium with {support_text(game, profile)}", "subheading")
            try:
                steps = indifference_steps(game, profile)
            except InputError as error:
                yield Text(str(error), "note")
            else:
                yield from (replace(step.section, stacked=True) for step in steps)


def _ends(game: Game, title: str, component: Component) -> list[Block]:
    """The solver's proof is too long to print, so the key checks the set where its ranges end."""
    points, wide = component.points, component.high - component.low > _ROUNDING
    ends = np.array([points.argmin(axis=1)[wide], points.argmax(axis=1)[wide]]).T.ravel()
    shown = points[:, list(dict.fromkeys(ends.tolist()))[:_MOST_ENDS]]
    values = values_of(game).ex_ante(shown) + values_of(game).base[list(game.row_player), None]
    rows = (
        (
            *_action_names(game, row),
            *(
                f"{number_text(p)} ({number_text(v)})"
                for p, v in zip(shown[row], values[row], strict=True)
            ),
        )
        for row in range(game.action_count)
    )
    head = ("Who", "Action", *(f"End {at + 1}" for at in range(shown.shape[1])))
    lead = (
        "Each probability, and in brackets what the player expects in the whole game from that "
        "action. No action pays more than those in use. This checks some ends of the ranges, "
        "which come from the exact solver."
    )
    return [Text(f"{title}, at its ends", "subheading"), Text(lead), Cells((head, *rows), names=2)]


def _symmetric(game: NumberGame) -> Exercise:
    values, places, found = number_values(game), np.arange(game.grid.count), pure_equilibria(game)
    paid = values.table[:, values.statistic.cases_met(np.tile(places, (values.players, 1)))[0]]
    holds = np.isin(places, found)
    shown, lead = places, "Try each number:"
    if len(places) > _MOST_NUMBERS:
        edges = np.flatnonzero(np.diff(holds))[: _MOST_NUMBERS // 3]
        spread = np.linspace(0, places[-1], _MOST_NUMBERS // 2 - 1).round().astype(int)
        shown = np.unique([*spread, *edges, *(edges + 1)])
        lead = f"All {len(places)} numbers were tried. These are some of them:"
    rows = [("The others all pick", "The same pays", "Best replies", "They pay", "Equilibrium")]
    for at in shown:
        best = np.flatnonzero(paid[:, at] >= paid[:, at].max() - values.tie)
        same, most = (
            writing.number_text(round(value, 10), writing.DIGITS)
            for value in (paid[at, at], paid[:, at].max())
        )
        verdict = "yes" if holds[at] else "no"
        rows.append((game.row_names[at], same, numbers_text(game, best), most, verdict))
    answer = "No number is an equilibrium when all pick it."
    if len(found):
        names = [game.row_names[at] for at in found]
        if len(names) > _MOST_NUMBERS:
            names = [name for name, is_one in spans(game.row_names, list(holds)) if is_one]
        every = listed(names, "or", len(names))
        answer = f"All picking the same number is an equilibrium just if it is {every}."
    question = (
        "Find every number such that it is a Nash equilibrium if all players pick it, or show that "
        "there is none. Say why the other numbers fail."
    )
    narrowed = (
        "Only symmetric pure equilibria are asked for, since only their list is always whole."
    )
    working = (Text(lead), Cells(tuple(rows)))
    return Exercise(TITLE, (Text(question), Room(12)), (Text(answer),), working, narrowed)
