"""Marking a prediction. A mistake is tried by running the rule's own update with that one fault."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.game.numbers import parse_number, plain_signs
from core.rules.direction_learning import ONWARD
from core.rules.steps import StepRule
from core.rules.terms import numbers
from core.teaching.by_hand.board import DIRECTION, RESULT, Board, compared, is_tie
from core.teaching.by_hand.tracing import Asked, Directed, Noted, Stepped, Tracer, Turn
from core.teaching.writing import number_text

_ROUGHEST = 5e-4  # an answer must be good to three decimals


@dataclass(frozen=True)
class Marked:
    row: int
    answer: str
    right: bool
    comment: str
    section: str = ""  # the title of the step that was missed
    slip: str = ""  # what was done, in words that are the same each time


def _number_and_shift(text: str) -> tuple[str, int]:
    """The shift is in decimal places, and is for a percentage."""
    text = plain_signs(text).strip()
    return text.removesuffix("%").rstrip(), 2 * text.endswith("%")


def parse_guess(text: str) -> float:
    number, shift = _number_and_shift(text)
    guess = float(parse_number(number, "prediction") / 10**shift)
    if abs(guess) > 2:  # a step past a bound is a mistake to explain, not a typing error
        raise InputError(f"prediction: {text.strip()} is not a probability from 0 to 1.")
    return guess


class _OtherValues(Tracer):
    def conditional(self) -> Floats:
        return super().ex_ante()

    def ex_ante(self) -> Floats:
        return super().conditional()


class _ValueForPayoff(Tracer):
    def payoff(self) -> Floats:
        return self.ex_ante()


class _NotFromLowest(Tracer):
    def reward(self, values: Floats) -> Floats:
        return values


class _Weighted(Tracer):
    def reward(self, values: Floats) -> Floats:
        return self.own * super().reward(values)


class _OnlyOneGains(Tracer):
    def __init__(self, turn: Turn, action: int) -> None:
        super().__init__(turn)
        self._only: Floats = np.eye(len(turn.rows))[action].reshape(self.own.shape)

    def reward(self, values: Floats) -> Floats:
        return self._only * super().reward(values)


class _OtherStep(Tracer):
    def __init__(self, turn: Turn, title: str, move: Floats) -> None:
        super().__init__(turn)
        self._title, self._move = title, move.reshape(self.own.shape)

    def step(self, title: str, steps: Floats, score: Floats, tie: Floats | float) -> Floats:
        if title == self._title:
            return numbers(self._move, in_steps=True)
        return super().step(title, steps, score, tie)


class _OtherWay(Tracer):
    def directions(self, values: Floats) -> tuple[Floats, Floats]:
        up, down = super().directions(values)
        return down, up


class _AllTheWay(Tracer):
    def __init__(self, turn: Turn) -> None:
        rule = type(turn.rule)({**turn.rule.settings, ONWARD.name: 1})
        super().__init__(replace(turn, rule=rule))


def _with_own(turn: Turn, own: Floats) -> Tracer:
    tracer = Tracer(turn)
    tracer.own = own
    return tracer


def _mistakes(board: Board, action: int) -> Iterator[tuple[str, str, Callable[[], Tracer]]]:
    """Each with the title of its step, if that is known beforehand, and what the student did."""
    turn, unit = board.turn, np.eye(len(board.names))
    steps = [step for step in board.traced_steps if isinstance(step, Stepped)]
    for step in steps[::-1] if len(board.names) > 1 else ():
        best, worst = compared(step)
        toward = unit[best] - unit[worst]
        if any(step.move):
            faults = [("stepped in the wrong direction", -1), ("stayed, though a step is due", 0)]
        elif is_tie(step):
            faults = [("moved on a tie", 1), ("moved on a tie", -1)]
        else:
            faults = [("moved past a bound", 1), ("stepped in the wrong direction", -1)]
        for did, sign in faults:
            yield step.title, did, partial(_OtherStep, turn, step.title, sign * toward)
    if any(isinstance(step, Directed) for step in board.traced_steps):
        yield DIRECTION, "went all the way to the best reply", partial(_AllTheWay, turn)
        yield DIRECTION, "stepped away from the best reply", partial(_OtherWay, turn)
        return
    for asked in (step for step in board.traced_steps if isinstance(step, Asked)):
        if asked.kind == "payoff":
            yield "Payoff", "used ex-ante values for the payoff", partial(_ValueForPayoff, turn)
        else:
            other = "ex-ante" if asked.kind == "conditional" else "conditional"
            did = f"used {other} values for {asked.kind} ones"
            yield board.value_title(asked.kind), did, partial(_OtherValues, turn)
    play = turn.rule.play(turn.state)
    did = "left out the weight of own play" if turn.draw is None else "rewarded every action"
    yield "", did, partial(_with_own, turn, np.ones_like(play))
    yield "", "used the probabilities for the draw", partial(_with_own, turn, play)
    yield "", "weighted by own play once too often", partial(_Weighted, turn)
    yield "", "did not count payoffs from the lowest", partial(_NotFromLowest, turn)
    yield "", "let only one action gain", partial(_OnlyOneGains, turn, action)


def _first_wrong_step(board: Board, mistaken: Tracer) -> str:
    right = {step.title: step.terms for step in board.traced_steps if isinstance(step, Noted)}
    for step in mistaken.traced_steps:
        if isinstance(step, Noted) and step.title in right:
            mine, true = ([t.value for t in terms] for terms in (step.terms, right[step.title]))
            if mine != true:
                return step.title
    return RESULT


def mark(board: Board, row: int, typed: str) -> Marked:
    rule, action = board.turn.rule, board.turn.rows.index(row)
    before, truth = board.play[action], board.result[action].value
    answer, change = number_text(truth, board.digits), truth - before
    if not typed:
        return Marked(row, answer, False, "No prediction.")
    guess, moved = parse_guess(typed), abs(change) > 1e-9
    # Rounding is forgiven, but not so much of it that the change is lost.
    number, shift = _number_and_shift(typed)
    last = -9 if "/" in typed else int(Decimal(number).as_tuple().exponent) - shift
    slack = min(10.0**last / 2, _ROUGHEST, abs(change) * 0.999 if moved else 1.0)
    if isinstance(rule, StepRule):
        slack = min(slack, 0.25 / rule.step_count)

    def gives(value: float) -> bool:
        return abs(guess - value) <= slack + 1e-12

    if gives(truth):
        return Marked(row, answer, True, "Right.")
    found: dict[str, str] = {}
    slip = ""
    with np.errstate(all="ignore"):  # a mistake may well divide by zero
        for title, did, tracer in _mistakes(board, action):
            mistaken = tracer()
            if did not in found and gives(np.asarray(mistaken.next_play()).ravel()[action]):
                found[did] = title or _first_wrong_step(board, mistaken)
    if not found and moved and gives(before):
        found["left it as it was, or rounded the change away"] = RESULT
    elif not found and moved and gives(before - change):
        found["moved in the wrong direction"] = RESULT
    elif not found and gives(1 - truth) and len(board.names) == 2:
        found[f"gave the probability of {board.names[1 - action]}"] = RESULT
        slip = "gave the other action's probability"
    elif not found and isinstance(rule, StepRule) and (guess - before) * change > 0:
        size, due = (number_text(abs(value), board.digits) for value in (guess - before, change))
        found[f"went the right way, but by {size} and not by one step of {due}"] = RESULT
        slip = "went the right way, but not by one step"
    elif not found and abs(guess - truth) <= min(10.0**last / 2, 0.005):
        found["rounded too far: give three decimals or more"] = RESULT
    if not found:
        return Marked(row, answer, False, "No single slip explains it. Check each line.")
    did, *others = found
    alternative = f", or {others[0]}" if others else ""
    return Marked(row, answer, False, f"You {did}{alternative}.", found[did], slip or did)
