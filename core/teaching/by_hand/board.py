"""What goes on the blackboard for one subject's turn."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, groupby, pairwise
from sys import maxsize
from typing import TypeVar

from core.errors import listed
from core.game.words import route_text
from core.rules.rule import OTHERS_SO_FAR
from core.rules.steps import StepRule
from core.rules.terms import Term, terms_of
from core.teaching.by_hand.tracing import Asked, Directed, Noted, Stepped, Tracer, Turn
from core.teaching.by_hand.value_sums import MOST_TERMS, ValueSums
from core.teaching.writing import (
    DIGITS,
    Line,
    Section,
    Written,
    digits_to_part,
    equation,
    number_text,
    written,
)

VALUE_TITLES = {"conditional": "Conditional values", "ex-ante": "Ex-ante values"}
RESULT, DIRECTION, BEST_REPLY = "Next period", "Direction", "Best reply"
_WAYS = {(1, 0): "up", (0, 1): "down", (0, 0): "stay", (0.5, 0.5): "half up, half down"}
T = TypeVar("T")
_MOST_OTHERS, _MOST_IN_A_DENOMINATOR = 6, 3


def compared(step: Stepped) -> tuple[int, int]:
    """The two actions that decide a step: the one that may gain, and the one that may lose."""
    if any(step.move):
        return step.move.index(max(step.move)), step.move.index(min(step.move))
    actions = range(len(step.scores))
    best = max(actions, key=lambda at: step.scores[at].value)
    return best, min((at for at in actions if at != best), key=lambda at: step.scores[at].value)


def is_tie(step: Stepped) -> bool:
    best, worst = compared(step)
    return step.scores[best].value - step.scores[worst].value <= step.tie


def spans(names: Sequence[str], values: Sequence[T]) -> Iterator[tuple[str, T]]:
    """Neighbours that have the same value get one name, such as "3 to 7"."""
    for value, run in groupby(zip(names, values, strict=True), lambda pair: pair[1]):
        first, *rest = (name for name, _ in run)
        yield f"{first} to {rest[-1]}" if rest else first, value


def _bare(term: Term) -> Term:
    """Without the zeros that it adds, and the ones that it multiplies by."""
    parts = tuple(map(_bare, term.parts))
    if term.operator == "×" and not term.value:
        return Term(0.0)
    if term.operator in ("+", "−", "×"):
        idle = float(term.operator == "×")
        first, *rest = parts
        parts = (first, *(part for part in rest if part.parts or part.value != idle))
        if term.operator != "−" and parts[1:] and not first.parts and first.value == idle:
            parts = parts[1:]
        if len(parts) == 1:
            return parts[0]
    return replace(term, parts=parts)


class Board:
    _after_name = ""

    def __init__(self, turn: Turn, in_full: bool = False) -> None:
        """`in_full` is for paper, where a long sum has room for all its terms."""
        self.turn, self.game, self.in_full = turn, turn.game, in_full
        infoset = self.game.infosets[turn.infoset]
        self.positions = infoset.by_name
        self.names = [infoset.names[position] for position in self.positions]
        self.order = sorted(range(len(self.names)), key=self.positions.__getitem__)  # the tree's
        tracer = Tracer(turn)
        self.result = terms_of(tracer.next_play())
        self.traced_steps, self._watched = tracer.traced_steps, tracer.watched
        self.play: list[float] = turn.rule.play(turn.state).ravel().tolist()
        self.digits = max((digits_to_part(*pair) for pair in self._different()), default=DIGITS)

    @cached_property
    def sums(self) -> ValueSums:
        return ValueSums(self.turn, maxsize if self.in_full else MOST_TERMS)

    def value_title(self, kind: str) -> str:
        return VALUE_TITLES[kind]

    def _different(self) -> Iterator[tuple[float, float]]:
        """Numbers that must not look alike."""
        for before, after in zip(self.play, self.result, strict=True):
            if abs(before - after.value) > 1e-9:
                yield before, after.value
        for step in self.traced_steps:
            if isinstance(step, Stepped):
                scores = sorted(score.value for score in step.scores)
                pairs = pairwise(scores)
                yield from ((low, high) for low, high in pairs if high - low > step.tie)

    def sections(self) -> tuple[Section, ...]:
        work: list[Section] = []
        for traced in self.traced_steps:
            if isinstance(traced, Asked):
                work += self._values(traced)
            elif isinstance(traced, Noted):
                work += self._equations(traced.title, traced.terms, traced.of_others)
            elif isinstance(traced, Directed):
                work += self._directions(traced)
            else:
                work.append(Section(traced.title, (self._step(traced),)))
        *totals, result = self._equations(RESULT, self.result)
        return (*self._given(), *work, *totals, replace(result, stressed=True))

    def _listed(self, values: list[float], player: int | None) -> Written:
        return self._entries([(self.names[at], values[at]) for at in self.order], player)

    def _entries(self, named: Iterable[tuple[str, float]], player: int | None) -> Written:
        terms = (Term(value, player=player, name=name + self._after_name) for name, value in named)
        return Written(operator=" ", parts=tuple(written(term, self.digits) for term in terms))

    def _places(self, count: int, of_others: bool) -> list[tuple[int, str]]:
        """Which of `count` numbers are shown, in what order, and under what name."""
        if count == 1 and (of_others or len(self.names) > 1):
            return [(0, "")]
        if not of_others:
            return [(at, self.names[at]) for at in self.order]
        game, rows = self.game, self.turn.block.other_rows[:, self.turn.player].tolist()
        return [(at, game.action_title(row)) for at, row in enumerate(rows) if row >= 0]

    def _given(self) -> Iterator[Section]:
        turn, player = self.turn, self.turn.player
        own = Line("", self._listed(self.play, player), player=player)
        yield Section("Own play", (own,), given=True)
        for at, (title, part) in enumerate(zip(turn.rule.remembers, turn.state, strict=False)):
            if title and (at or not isinstance(turn.rule, StepRule)):
                values = part.ravel().tolist()
                places = self._places(len(values), of_others=title == OTHERS_SO_FAR)
                kept = self._entries([(name, values[at]) for at, name in places], None)
                yield Section(title, (Line("", kept, player=player),), given=True)
        if turn.draw is not None:
            yield Section("The draw", (self._draw(turn.draw),), given=True)
        yield from self._others()

    def _others(self) -> Iterator[Section]:
        turn, player, used = self.turn, self.turn.player, set(self.sums.sets_used)
        if self._watched:
            used |= {at for at, own in enumerate(self.game.infosets) if own.player != player}
        if others := sorted(used - {turn.infoset}):
            left_out = len(others) - _MOST_OTHERS
            note = f"{left_out:,} more information sets count too." if left_out > 0 else ""
            yield Section("The others", tuple(map(self._other, others[:_MOST_OTHERS])), True, note)

    def _other(self, index: int) -> Line:
        infoset, name = self.game.infosets[index], self.game.mover_name(index)
        shares = self.turn.match[self.game.rows[index]].tolist()
        if self.turn.draw is not None:
            drawn = infoset.names[shares.index(1.0)]
            return Line(name, remark=f"draws {drawn}", player=infoset.player)
        shown = self._entries(zip(infoset.names, shares, strict=True), infoset.player)
        return Line(name, shown, player=infoset.player)

    def _draw(self, draw: float) -> Line:
        drawn = int(self.turn.match[self.turn.rows].argmax())
        low, high = [0.0, *accumulate(self.play)][drawn : drawn + 2]
        digits = max(self.digits, digits_to_part(low, draw), digits_to_part(draw, high))
        player = self.turn.player
        terms = Term(low, player=player), Term(draw), Term(high, player=player)
        between = Written(operator="<", parts=tuple(written(term, digits) for term in terms))
        return Line("", between, remark=f"so {self.names[drawn]} is played", player=player)

    def _line(self, name: str, term: Term, value: float, remark: str = "") -> Line:
        if any(isinstance(step, Directed) for step in self.traced_steps):
            term = _bare(term)  # most numbers get nothing from one of their sides
        return equation(name, term, value, self.digits, self.turn.player, remark)

    def _values(self, asked: Asked) -> Iterator[Section]:
        tree = self.turn.tree
        if asked.kind == "payoff":
            term, leaf = self.sums.payoff()
            where = "" if leaf is None else route_text(tree, leaf)
            yield Section("Payoff", (self._line("", term, asked.values[0].value, where),))
            return
        note, sum_of = "", self.sums.ex_ante
        if asked.kind == "conditional":
            sum_of = self.sums.conditional
            if len(tree.members[self.turn.infoset]) > 1:
                reach, beliefs = self.sums.beliefs()
                yield Section("Reached", (self._line("", reach, reach.value),))
                if beliefs:
                    lines = [
                        self._line(route_text(tree, n), b, b.value) for n, b in beliefs.items()
                    ]
                    more = len(tree.members[self.turn.infoset]) - len(lines)
                    yield Section(
                        "Beliefs", tuple(lines), note=f"{more:,} more nodes" if more > 0 else ""
                    )
                else:
                    note = "Never reached, so there are no beliefs, and all actions count alike."
        lines = [
            self._line(self.names[at], sum_of(self.positions[at]), asked.values[at].value)
            for at in self.order
        ]
        yield Section(self.value_title(asked.kind), tuple(lines), note=note)

    def _equations(
        self, title: str, terms: list[Term], of_others: bool = False
    ) -> Iterator[Section]:
        totals: list[Term] = []

        def shortened(term: Term) -> Term:
            """A long denominator gets a line of its own."""
            if term.operator == "/" and len(term.parts[1].parts) > _MOST_IN_A_DENOMINATOR:
                totals.append(term.parts[1])
                return replace(term, parts=(term.parts[0], term.parts[1].result))
            return replace(term, parts=tuple(map(shortened, term.parts)))

        lines = tuple(
            self._line(name, shortened(terms[at]), terms[at].result.value)
            for at, name in self._places(len(terms), of_others)
        )
        if totals:
            sums = (self._line("", term, term.value) for term in dict.fromkeys(totals))
            yield Section("Total", tuple(sums))
        yield Section(title, lines)

    def _directions(self, step: Directed) -> Iterator[Section]:
        rising = self.turn.block.numbers.ravel().argsort().tolist()
        ways = [_WAYS[step.up[at], step.down[at]] for at in rising]
        runs = list(spans([self.names[at] for at in rising], ways))
        best = listed([name for name, way in runs if way == "stay"], most=_MOST_OTHERS)
        worth = f"which is worth {number_text(max(step.values), self.digits)}"
        yield Section(BEST_REPLY, (Line("", result=best, remark=worth),))
        lines = tuple(Line(name, remark=way, player=self.turn.player) for name, way in runs)
        note = "And so on, each toward the nearest best reply." if lines[_MOST_OTHERS:] else ""
        yield Section(DIRECTION, lines[:_MOST_OTHERS], note=note)

    def _step(self, step: Stepped) -> Line:
        player = self.turn.player
        if len(self.names) == 1:
            return Line("", remark="There is no other action: stay.", player=player)
        (best, worst), tie = compared(step), is_tie(step)
        texts = [
            number_text(step.scores[best if tie else at].value, self.digits) for at in (best, worst)
        ]
        names = self.names[best], self.names[worst]
        parts = tuple(Written(text, name=name) for text, name in zip(texts, names, strict=True))
        if any(step.move):
            remark = f"so one step from {names[1]} to {names[0]}"
        else:
            remark = "a tie, so stay" if tie else "but all worse actions are at 0, so stay"
        shown = Written(operator="=" if tie else ">", parts=parts)
        return Line("", shown, remark=remark, player=player)
