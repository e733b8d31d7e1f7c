"""Checking the column "payoff" against the game, when files are opened or imported.

Data inside a scenario is not checked again, since its game may have been edited on purpose.
"""

import re
from dataclasses import replace
from typing import Literal

import numpy as np

from core.arrays import Floats
from core.data.amounts import readings
from core.data.experiment import Experiment
from core.data.implied_payoffs import changes_in_words, implied_game
from core.data.recorded_payoffs import RecordedPayoffs
from core.data.sheet import Column, NeedsMapping, Sheet
from core.errors import listed, quoted
from core.game.kinds import AnyGame, as_any_game

PAYOFF = "payoff"
Payoffs = Literal["checked", "implied", "other-units"]
_MOST_LISTED, _MOST_NAMED = 200, 3
_OTHER_UNITS = "--payoffs other-units if the column is in other units"


class PayoffsDiffer(NeedsMapping):
    def __init__(self, rows: list[str], count: int, implied: str) -> None:
        """`rows` says what is wrong in the first few. `implied` is empty if no game fits."""
        self.rows, self.count, self.implied = rows, count, implied
        offer = (
            f"The data implies other payoffs: {implied}"
            if implied
            else ("No other payoffs of this game follow from the column.")
        )
        self.summary = f"The payoff in {_rows(count)} cannot be of this game. {offer}"
        ways = f"--payoffs implied to use them, or {_OTHER_UNITS}" if implied else _OTHER_UNITS
        super().__init__(f"{' '.join(rows[:_MOST_NAMED])} {self.summary} Give {ways}.")


def check_payoffs(experiment: Experiment, payoffs: Payoffs = "checked") -> Experiment:
    """With a note on the column, and with the games that it implies if that is asked for."""
    column = experiment.factors.get(PAYOFF)
    if column is None or payoffs == "other-units":
        return experiment
    first, *others = readings(column.labels)
    if not others:
        return _noting_unread(_checked(experiment, first[column.codes], payoffs), column, first)
    for amounts in (first, *others):
        try:
            return _noting_unread(_checked(experiment, amounts[column.codes]), column, amounts)
        except PayoffsDiffer as error:
            count = error.count
    row = int((abs(first - others[0]) > 0)[column.codes].argmax())
    cause = (
        f"{column[row]} may have a decimal mark or a thousands mark, and neither reading is the "
        "game's. Save the column without thousands marks, or with four decimals."
    )
    raise PayoffsDiffer([_placed(experiment.tables, row, cause)], count, "")


def _noting_unread(experiment: Experiment, column: Column, amounts: Floats) -> Experiment:
    has_digit = column.where(bool(re.search(r"\d", label)) for label in column.labels)
    rows = np.flatnonzero(has_digit & np.isnan(amounts)[column.codes])
    if not len(rows):
        return experiment
    example = quoted(column[rows[0]])
    note = f"The payoff in {_rows(len(rows))} is no number, and was skipped: {example}."
    return replace(experiment, notes=(note, *experiment.notes))


def _checked(experiment: Experiment, paid: Floats, payoffs: Payoffs = "checked") -> Experiment:
    games: dict[str, AnyGame] = {}
    wrong: list[tuple[int, float]] = []
    changes, checked, is_implied = [], 0, True
    for name, recorded in RecordedPayoffs.by_treatment(experiment, paid).items():
        if not checked and not np.nan_to_num(recorded.paid).any():  # words, or never filled in
            return experiment
        games[name] = game = as_any_game(experiment.played_in(name).game, "A payoff")
        found = recorded.compare(game, scale := recorded.scale_for(game))
        checked += len(found.rows)
        if found.is_possible.all():
            continue
        off = ~found.is_possible
        wrong += zip(found.rows[off].tolist(), found.expected[off].tolist(), strict=True)
        if is_implied and (implied := implied_game(recorded, game, scale)):
            games[name] = implied
            changes.append(f"in {quoted(name)}, {listed(changes_in_words(game, implied), most=4)}")
        else:
            is_implied = False
    in_words = f"{'; '.join(changes[:6])}{'; and more' if changes[6:] else ''}."
    if wrong and not (is_implied and payoffs == "implied"):
        rows = [_misfit(experiment, *each) for each in sorted(wrong)[:_MOST_LISTED]]
        raise PayoffsDiffer(rows, len(wrong), in_words if is_implied else "")
    if wrong:
        note = f"The data's own payoffs are used, and the game's where it has none: {in_words}"
        return replace(experiment, games=tuple(games.items()), notes=(note, *experiment.notes))
    note = f"The payoffs of {_rows(checked)} agree with the game as it was opened."
    if not checked:
        note = "No payoff could be checked against the game, for lack of matches."
    return replace(experiment, notes=(*experiment.notes, note))


def _misfit(experiment: Experiment, row: int, expected: float) -> str:
    cause = f"{experiment.factors[PAYOFF][row]}, where the game pays {expected:.6g}."
    return _placed(experiment.tables, row, cause)


def _placed(tables: tuple[Sheet, ...], row: int, cause: str) -> str:
    for table in tables:
        if row < len(table.lines):
            break
        row -= len(table.lines)
    return str(table.error(row, PAYOFF, cause))


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
