"""Checking the payoff column against the game, when files are opened or imported.

Data inside a scenario is not checked again, since its game may have been edited on purpose.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from core.data.amounts import readings
from core.data.experiment import Experiment
from core.data.implied_payoffs import changes_in_words, is_interactive
from core.data.payoff_titles import IN_OTHER_UNITS, PAYOFF, likely_payoffs
from core.data.payoff_verdict import Verdict
from core.data.sheet import NeedsMapping
from core.errors import listed, quoted

Payoffs = Literal["checked", "implied", "other-units"]
_MOST_LISTED, _MOST_NAMED, _MOST_CHANGES, _MOST_GAMES = 200, 3, 40, 12
_LONGEST_NOTE = 400  # letters, or the dialog would outgrow a small screen
_NOTE = "Payoff column "  # begins every note of the check
_OTHER_UNITS = "--payoffs other-units if the column is in other units"
_NO_INTERACTION = (
    "In the data, nobody's payoff depends on another's choice, so the column may be faulty."
)


class PayoffsDiffer(NeedsMapping):
    def __init__(
        self, rows: list[str], count: int, implied: list[str], units: str = "", doubt: str = ""
    ) -> None:
        """`rows` says what is wrong in the first few. `implied` is empty if no game fits."""
        self.rows, self.count, self.implied, self.units = rows, count, implied, units
        self.finding = (
            f"The payoff in {_rows(count)} cannot be of this game. {units or doubt}".strip()
        )
        self.offer = "No other payoffs of this game follow from the column."
        if implied:
            self.offer = f"The data implies other payoffs: {_some(implied)}"
        ways = f"--payoffs implied to use them, or {_OTHER_UNITS}" if implied else _OTHER_UNITS
        self.advice = f"{self.finding} {self.offer} Give {ways}."
        if units:
            self.advice = f"{self.finding} Give --payoffs other-units to keep the game's payoffs"
            self.advice += ", or --payoffs implied to use the data's." if implied else "."
        super().__init__(f"{' '.join(rows[:_MOST_NAMED])} {self.advice}")


def check_payoffs(
    experiment: Experiment, payoffs: Payoffs = "checked", trust_guess: bool = False
) -> Experiment:
    """With notes on the column, and with the games that it implies if that is asked for.

    A column that is only guessed from its title stops nothing, unless the guess is trusted.
    """
    title = _payoff_title(experiment)
    if title is None or payoffs == "other-units":
        return experiment
    check = _Check(experiment, title)
    notes = check.skipped()
    if check.verdict is None or not check.verdict.wrong:
        agreed = check.agreement("the game as it was opened")
        return replace(experiment, notes=(*notes, *experiment.notes, agreed))
    differ = check.contradiction()
    if payoffs == "implied" and differ.implied:
        taken = "its payoffs were taken when it was opened, and the game's where it has none"
        experiment = replace(experiment, games=tuple(check.verdict.implied_games().items()))
        changes = _some(differ.implied)
        note = check.note(f"{taken}: {changes}" if len(changes) <= _LONGEST_NOTE else f"{taken}.")
    elif title == PAYOFF or trust_guess or payoffs == "implied":
        raise differ
    else:
        note = check.note(f"it contradicts the game, whose payoffs are used. {differ.rows[0]}")
        note += f" {differ.advice}"
    return replace(experiment, notes=(note, *notes, *experiment.notes))


def current_notes(experiment: Experiment) -> tuple[str, ...]:
    """Its notes, with those on the payoffs made anew for the games that it has now."""
    others = tuple(note for note in experiment.notes if not note.startswith(_NOTE))
    if (title := _payoff_title(experiment)) is None:
        return others
    check = _Check(experiment, title)
    games = "the treatments' games" if experiment.games else "the game"
    if check.verdict is None or not check.verdict.wrong:
        return *others, *check.skipped(), check.agreement(f"{games} shown here")
    count, total = check.verdict.wrong, len(check.verdict.found.rows)
    note = f"it contradicts {games} shown here in {count:,} of {_rows(total)}."
    note += f" All results use the payoffs of {games}, and not the column's. {check.units()}"
    return check.note(note.strip()), *others, *check.skipped()


def payoffs_stop(experiment: Experiment) -> bool:
    """Whether a command would refuse this data with the games that it has now."""
    verdict = _Check(experiment, PAYOFF).verdict if PAYOFF in experiment.factors else None
    return bool(verdict and verdict.wrong)


def _payoff_title(experiment: Experiment) -> str | None:
    if PAYOFF in experiment.factors:
        return PAYOFF
    return None if IN_OTHER_UNITS in experiment.factors else likely_payoffs(experiment.factors)


class _Check:
    """One column's verdict, in words."""

    def __init__(self, experiment: Experiment, title: str) -> None:
        self._experiment, self._title = experiment, title
        self._column = column = experiment.factors[title]
        self._readings = readings(column.labels)
        self.verdict: Verdict | None = None  # of words, or of a column that was never filled in
        for amounts in self._readings if np.nan_to_num(self._readings[0]).any() else ():
            self.verdict = Verdict.of(experiment, amounts[column.codes])
            if not self.verdict.wrong:
                break

    def note(self, text: str) -> str:
        titles = (table.titles.get(self._title, self._title) for table in self._experiment.tables)
        return f"{_NOTE}{quoted(next(titles, self._title))}: {text}"

    def agreement(self, games: str) -> str:
        if self.verdict is None:
            holds = "no number" if np.isnan(self._readings[0]).all() else "only zeros"
            return self.note(f"it holds {holds}, and was not checked.")
        count, unpaid = len(self.verdict.found.rows), self.verdict.unpaid
        why = "it is 0 in unpaid rows" if unpaid else "no row of it has a whole match"
        if any(each.is_total for each in self.verdict.treatments.values()):
            why = "it never falls for a subject, like a total"
        if not count:
            return self.note(f"{why}, so it was not checked.")
        rest = f" Another {unpaid:,} were not checked, since {why}." if unpaid else ""
        return self.note(f"{_rows(count)} agree{'s' if count == 1 else ''} with {games}.{rest}")

    def skipped(self) -> tuple[str, ...]:
        column = self._column
        has_digit = column.where(bool(re.search(r"\d", label)) for label in column.labels)
        rows = np.flatnonzero(has_digit & np.isnan(self._readings[0])[column.codes])
        if not len(rows):
            return ()
        example = quoted(column[rows[0]])
        return (self.note(f"in {_rows(len(rows))} it is no number, and was skipped: {example}."),)

    def units(self) -> str:
        if self.verdict is None or self._readings[1:] or not (units := self.verdict.units()):
            return ""
        factor, fee = units
        times = "" if factor == 1 else f" times {factor:.7g}"
        more = f" {'plus' if fee > 0 else 'less'} {abs(fee):.7g}" if fee else ""
        return f"Every row holds the game's payoff{times}{more}, as if in other units."

    def contradiction(self) -> PayoffsDiffer:
        assert self.verdict is not None
        verdict, (first, *others) = self.verdict, self._readings
        if others:
            row = int((abs(first - others[0]) > 0)[self._column.codes].argmax())
            cause = (
                " may have a decimal mark or a thousands mark, and neither reading is the "
                "game's. Save the column without thousands marks, or with four decimals."
            )
            return PayoffsDiffer([self._placed(row, cause)], verdict.wrong, [])
        found, games = verdict.found, verdict.implied_games()
        wrong = np.flatnonzero(~found.is_possible)
        rows = [
            self._placed(int(found.rows[at]), f", where the game pays {found.expected[at]:.6g}.")
            for at in wrong[np.argsort(found.rows[wrong])][:_MOST_LISTED]
        ]
        is_odd = any(
            is_interactive(verdict.treatments[name].game) and not is_interactive(game)
            for name, game in games.items()
        )
        implied = list(_implied_in_words(verdict)) if games else []
        doubt = _NO_INTERACTION if is_odd else ""
        return PayoffsDiffer(rows, verdict.wrong, implied, self.units(), doubt)

    def _placed(self, row: int, cause: str) -> str:
        cell = self._column[row]
        for table in self._experiment.tables:
            if row < len(table.lines):
                break
            row -= len(table.lines)
        return str(table.error(row, self._title, cell + cause))


def _implied_in_words(verdict: Verdict) -> Iterator[str]:
    """A clause for each game, with the treatments that imply it."""
    treatments: dict[str, list[str]] = {}
    for name, each in verdict.treatments.items():
        if each.implied and not each.agrees:
            changes = listed(changes_in_words(each.game, each.implied), most=_MOST_CHANGES)
            treatments.setdefault(changes, []).append(quoted(name))
    for changes, names in treatments.items():
        is_everywhere = len(names) == len(verdict.treatments)
        yield changes if is_everywhere else f"in {listed(names)}, {changes}"


def _some(clauses: list[str]) -> str:
    return f"{'; '.join(clauses[:_MOST_GAMES])}{'; and more' if clauses[_MOST_GAMES:] else ''}."


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
