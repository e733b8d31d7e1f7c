"""The board for a game of numbers. It works out a few of the numbers, and folds the others."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from sys import maxsize

import numpy as np

from core.arrays import Floats
from core.game.formula.game import MAX_NUMBERS
from core.game.formula.syntax import MAX, MIN, OTHER, SUM, TIED
from core.rules.terms import Term, product, total
from core.teaching.by_hand.board import RESULT, Board, spans
from core.teaching.by_hand.crowd import OwnCrowd
from core.teaching.by_hand.tracing import Asked, Turn
from core.teaching.by_hand.value_sums import more_terms
from core.teaching.writing import Line, Section, Written, number_text

_STATISTICS = {
    OTHER: "The other's number",
    SUM: "The others' sum",
    MIN: "The others' lowest",
    MAX: "The others' highest",
}
_OVER_ALL = ("Impulses",)  # need every number, though among many their sums are not written
_MOST_LISTED, _MOST_TERMS = 7, 3
_WORTH_A_TERM = 0.1
_NEVER = 1e-12  # a Fourier transform leaves less than this in a case that cannot happen


class NumberBoard(Board):
    _after_name = ":"  # or a name would run into its value

    def __init__(self, turn: Turn, in_full: bool = False) -> None:
        super().__init__(turn, in_full)
        self._most_terms = maxsize if in_full else _MOST_TERMS
        assert isinstance(turn.matches, OwnCrowd)
        self._crowd = turn.matches
        self._cases = np.where(self._crowd.cases > _NEVER, self._crowd.cases, 0.0)

    @cached_property
    def asked(self) -> list[int]:
        """The number played most, its neighbours, and those that gain most and lose most."""
        if self.in_full:
            return self.order
        usual = int(np.argmax(self._crowd.own))
        change = (np.array([term.value for term in self.result]) - self.play).round(12)
        moved = [int(change.argmax()), int(change.argmin())] if change.any() else []
        return sorted({usual - 1, usual, usual + 1, *moved} - {-1, len(change)})

    def sections(self) -> tuple[Section, ...]:
        *work, result = super().sections()
        rest = [at for at in self.order if at not in self.asked]
        moved = sum(abs(self.result[at].value - self.play[at]) > 1e-12 for at in rest)
        note = f"The same kind of sum changes {moved} of the {len(rest)} other numbers."
        note = note if moved else "No other number changes." if rest else ""
        # Conditional and ex-ante values are the same here, and a rule may ask for both.
        return *dict.fromkeys(work), replace(result, note=note)

    def _places(self, count: int, of_others: bool) -> list[tuple[int, str]]:
        return [(0, "")] if count == 1 else [(at, self.names[at]) for at in self.asked]

    def _equations(
        self, title: str, terms: list[Term], of_others: bool = False
    ) -> Iterator[Section]:
        """Lines that only say 0 are left out. What needs the folded numbers is given away."""
        for section in super()._equations(title, terms, of_others):
            if section.title != RESULT and len(section.lines) > 1:
                doing = tuple(line for line in section.lines if line.result != "0")
                section = replace(section, lines=doing or section.lines[:1])
            folded = title in _OVER_ALL or any(_is_folded(line.sum) for line in section.lines)
            yield replace(section, given=folded)

    def _line(self, name: str, term: Term, value: float, remark: str = "") -> Line:
        return super()._line(name, _folded(term, self._most_terms), value, remark)

    def _listed(self, values: list[float], player: int | None) -> Written:
        """Neighbours with the same share are one entry. Of many, only those worked out."""
        runs = _runs(self.names, np.array(values))
        asked = [(self.names[at], values[at]) for at in self.asked]
        return self._entries(asked if self.in_full or len(runs) > _MOST_LISTED else runs, player)

    def _others(self) -> Iterator[Section]:
        statistic, cases = self._crowd.statistic, self._cases
        values = statistic.cases[statistic.name]
        possible = np.flatnonzero(cases)
        by_chance = possible[np.argsort(-cases[possible].round(12), kind="stable")]
        likeliest = sorted(by_chance if self.in_full else by_chance[:4])
        ties = statistic.cases.get(TIED)

        def name(at: int) -> str:
            return _text(values[at]) + ("" if ties is None else f" ({ties[at]:g} tied)")

        chances, note = [(name(at), float(cases[at])) for at in likeliest], ""
        is_short = not self.in_full and ties is None and len(cases) <= MAX_NUMBERS
        if is_short and len(runs := _runs(list(map(_text, values)), cases)) <= _MOST_LISTED:
            chances = runs
        elif len(likeliest) < len(possible):
            mean = number_text(float(values @ cases), self.digits)
            note = f"The likeliest of {len(possible):,} cases. Its mean is {mean}."
        line = Line("", self._entries(chances, None))
        if len(possible) == 1:
            line = Line("", result=name(possible[0]))
        yield Section(_STATISTICS[statistic.name], (line,), True, note)
        if self._watched:
            shares = self._listed(self._crowd.shares.tolist(), None)
            yield Section("The others' play", (Line("", shares),), True)

    def _values(self, asked: Asked) -> Iterator[Section]:
        crowd = self._crowd
        if asked.kind == "payoff":
            paid = self._mean(self._cases, crowd.own @ crowd.table)
            yield Section("Payoff", (self._line("", paid, asked.values[0].value),))
            return
        shown = sorted({*self.asked, int(crowd.worth.argmax())})
        lines = (
            self._line(self.names[at], self._mean(self._cases, crowd.table[at]), term.value)
            for at, term in ((at, asked.values[at]) for at in shown)
        )
        cases = int(np.count_nonzero(self._cases))
        is_long = cases > _MOST_LISTED and not self.in_full
        note = f"Each is the mean payoff over the {cases:,} cases." if is_long else ""
        yield Section(self.value_title(asked.kind), tuple(lines), cases > self._most_terms, note)

    def value_title(self, kind: str) -> str:
        return "Values"

    def _mean(self, chances: Floats, payoffs: Floats) -> Term:
        possible = np.flatnonzero(chances)
        if len(possible) == 1 or chances.max() < _WORTH_A_TERM:
            return Term(float(chances @ payoffs))
        likeliest = possible[np.argsort(-chances[possible].round(12), kind="stable")]
        most = self._most_terms
        kept, rest = np.split(likeliest, [most - 1 if len(possible) > most else len(possible)])
        terms = [product([Term(chances[at]), Term(payoffs[at])]) for at in sorted(kept)]
        more = [more_terms(float(chances[rest] @ payoffs[rest]), len(rest))] if len(rest) else []
        return total(terms + more)


def _text(number: float) -> str:
    return number_text(number, 6)


def _runs(names: list[str], shares: Floats) -> list[tuple[str, float]]:
    return [run for run in spans(names, shares.round(12).tolist()) if run[1]]


def _is_folded(shown: Written | None) -> bool:
    return shown is not None and (shown.counts or any(map(_is_folded, shown.parts)))


def _folded(term: Term, most: int) -> Term:
    """A long sum keeps its largest terms."""
    parts = [_folded(part, most) for part in term.parts]
    if term.operator != "+" or len(parts) <= most:
        return replace(term, parts=tuple(parts))
    parts = sorted((part for part in parts if part.value), key=lambda part: -abs(part.value))
    if len(parts) > most:
        rest = parts[most - 1 :]
        parts[most - 1 :] = [more_terms(sum(part.value for part in rest), len(rest))]
    return total(parts or [Term(0.0)])
