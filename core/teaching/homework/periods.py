"""The task “work these periods”. Its key is what By hand writes."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from core.errors import InputError, listed
from core.game.batched import values_of
from core.game.formula.game import NumberGame
from core.game.formula.syntax import TIED
from core.game.formula.values import number_values
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.game.typed import exact_text
from core.rules.rule import OTHERS_SO_FAR, Rule
from core.rules.steps import StepRule
from core.teaching.by_hand.board import Board
from core.teaching.by_hand.number_board import NumberBoard
from core.teaching.by_hand.tracing import Turn
from core.teaching.homework.game_text import is_table
from core.teaching.homework.paper import Block, Cells, Exercise, Room, Text
from core.teaching.homework.rule_text import rule_blocks
from core.teaching.homework.runs import Run
from core.teaching.homework.single_numbers import single_numbers_exercise
from core.teaching.homework.starts import keeps_single_numbers, numbers_kept
from core.teaching.writing import DIGITS, number_text

MOST_ROWS = 24
_ALL_DECIMALS = 12
_FEWEST_LINES, _MOST_LINES = 6, 60
_DRAWS = (
    "A draw picks an action: add up the probabilities in the order shown, and take the first "
    "action at which the sum is above the draw."
)


def check_workable(game: AnyGame, rule: Rule) -> str:
    """Raises if the periods cannot be worked by hand. Else says how the task is narrowed."""
    rule.check_runs_on(game)
    rows, narrowed = sum(len(own) for own in game.rows if len(own) > 1), ""
    if isinstance(game, NumberGame):
        kept = numbers_kept(game)
        rows = kept * (game.player_count if rule.draws_actions else 1)
        if kept < game.grid.count and not keeps_single_numbers(game, rule):
            narrowed = (
                f"Each student gets {kept} of the {game.grid.count} numbers, since a sum over all "
                "is too long by hand."
            )
    if rows > MOST_ROWS:
        raise InputError(
            f"A period has {rows:,} probabilities to find, and the limit is {MOST_ROWS}."
        )
    return narrowed


def periods_exercise(run: Run, whole: AnyGame, with_working: bool) -> Exercise:
    """`whole` is the game of which the run's may be a part."""
    if run.has_single_numbers:
        return single_numbers_exercise(run, with_working)
    game, last = run.game, run.periods + 1
    is_simultaneous = isinstance(game, NumberGame) or is_table(game)
    values = values_of(game)
    has_losses = bool((values.lowest + values.base < 0).any())
    asked = {2: "period 2", 3: "periods 2 and 3"}.get(last, f"periods 2 to {last}")
    given = [*_numbers(run, whole), *_start(run), *_draws(run)]
    lines = min(max(2 * len(run.movers) * run.periods, _FEWEST_LINES), _MOST_LINES)
    question = (
        *rule_blocks(map(_board, run.turns[0]), is_simultaneous, has_losses),
        Text(_who_learns(run)),
        *given,
        Text(f"Find the probabilities of {asked}, and show your working. {_rounding(run)}"),
        _answers(run, filled=False),
        Room(lines),
    )
    working = (*_numbers(run, whole), *_draws(run), *_working(run)) if with_working else ()
    answer: tuple[Block, ...] = (_answers(run, filled=True),)
    if not run.is_moving:
        answer += (Text("No probability moves by enough to show.", "note"),)
    return Exercise("Work these periods", question, answer, working)


def _board(turn: Turn) -> Board:
    return (NumberBoard if isinstance(turn.game, NumberGame) else Board)(turn, in_full=True)


def _mover_name(run: Run, mover: tuple[int, int]) -> str:
    if isinstance(run.game, Game):
        return run.game.mover_name(mover[0])
    return f"Player {mover[1] + 1}" if run.engine.slots > 1 else "Each player"


def _who_learns(run: Run) -> str:
    if isinstance(run.game, NumberGame) and run.engine.slots == 1:
        return "All players start alike and learn at the same time, so they stay alike."
    each = "at each of their moves by itself, " if any(run.game.set_names) else ""
    return (
        f"All players learn by this rule, {each}at the same time and from the same period's play."
    )


def _rounding(run: Run) -> str:
    give = f"Give your answers to {run.places} decimals."
    if run.decimals is None:
        return f"Do not round as you go, since rounding can change the result here. {give}"
    keep = f"Keep at least {run.decimals} decimals as you go"
    return f"{keep}, and count numbers as equal if they differ only by rounding. {give}"


def _given(value: float, run: Run) -> str:
    return number_text(value, max(run.decimals or _ALL_DECIMALS, DIGITS))


def _share(value: float) -> str:
    """Of a start, which is a simple fraction."""
    return exact_text(Fraction(value).limit_denominator(10**6))


def _rows(run: Run) -> Iterator[tuple[tuple[str, str], Turn, int, int]]:
    """Each action's names, its mover's first turn and slot, and its place in the rule's order."""
    for mover, turn in zip(run.movers, run.turns[0], strict=True):
        for at, row in enumerate(turn.rows):
            yield (
                ("" if at else _mover_name(run, mover), run.game.row_names[row]),
                turn,
                mover[1],
                at,
            )


def _start(run: Run) -> list[Block]:
    """If the rule keeps more than the probabilities, which the table of answers has."""
    kept = [
        (part, title)
        for part, title in enumerate(run.rule.remembers)
        if title not in ("", OTHERS_SO_FAR) and (part or not isinstance(run.rule, StepRule))
    ]
    rows = [("Who", "Action", "Probability", *(title for _, title in kept))]
    for names, turn, slot, at in _rows(run):
        parts = (turn.state[part].ravel() for part, _ in kept)
        remembered = (_given(own[at], run) if at < len(own) else "" for own in parts)
        rows.append((*names, _share(run.path[0, turn.rows[at], slot]), *remembered))
    return [Text("The start, in period 1:"), Cells(tuple(rows), names=2)] if kept else []


def _answers(run: Run, filled: bool) -> Cells:
    rows = [("Who", "Action", *(f"Period {at + 1}" for at in range(run.periods + 1)))]
    for names, turn, slot, at in _rows(run):
        first, *rest = run.path[:, turn.rows[at], slot].tolist()
        answers = (_answer(value, run.places) if filled else "" for value in rest)
        rows.append((*names, _share(first), *answers))
    return Cells(tuple(rows), names=2, to_fill=not filled)


def _answer(value: float, places: int) -> str:
    """A half is rounded up, as on paper."""
    return f"{value + 1e-13:.{places}f}"


def _draws(run: Run) -> list[Block]:
    if not run.rule.draws_actions:
        return []
    game, rows = run.game, [("Draws", "Order", *(f"Period {at + 1}" for at in range(run.periods)))]
    for at, mover in enumerate(run.movers):
        order = ", ".join(game.row_names[row] for row in run.turns[0][at].rows)
        draws = (_given(turns[at].draw or 0.0, run) for turns in run.turns)
        rows.append((_mover_name(run, mover), order, *draws))
    if isinstance(game, Game):
        for at, node in enumerate(at for at, node in enumerate(game.nodes) if node.chance):
            way = ", ".join(game.moves_to(node))
            luck = (turns[0].luck for turns in run.turns)
            draws = (_given(own[at], run) for own in luck if own is not None)
            name = f"Chance, after {way}" if way else "Chance"
            rows.append((name, ", ".join(game.move_names(node)), *draws))
    return [Text(_DRAWS), Cells(tuple(rows), names=2)]


def _numbers(run: Run, whole: AnyGame) -> list[Block]:
    """The part of a game of numbers that is played, with its payoffs."""
    if not isinstance(game := run.game, NumberGame):
        return []
    values = number_values(game)
    statistic = values.statistic
    names = [name for name in statistic.cases if game.formula.uses(name)] or [statistic.name]
    names.sort(key=TIED.__eq__)
    cases = np.array([statistic.cases[name] for name in names]).T.tolist()
    rows = dict.fromkeys(
        (*(f"{value:.15g}" for value in case), *(_given(paid, run) for paid in column))
        for case, column in zip(cases, values.table.T.tolist(), strict=True)
    )
    lead = "The formula gives these payoffs:"
    if game != whole:
        only = listed(list(game.row_names))
        lead = f"In this task the game has only the numbers {only}, and so only these payoffs:"
    head = (*names, *(f"own = {name}" for name in game.row_names))
    return [Text(lead), Cells((head, *rows), names=len(names))]


def _working(run: Run) -> Iterator[Block]:
    for period, turns in enumerate(run.turns, 1):
        for mover, turn in zip(run.movers, turns, strict=True):
            yield Text(f"{_mover_name(run, mover)}: period {period} to {period + 1}", "subheading")
            for section in _board(turn).sections():
                if section.title not in ("Own play", "The others"):  # the answers have them
                    yield replace(section, stressed=False)
