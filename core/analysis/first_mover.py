"""What the first mover gains by committing to a probability, as in the paper's section 4.3."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise

import numpy as np

from core.arrays import Floats, read_only
from core.errors import InputError, listed
from core.game.draft import Draft, game_of
from core.game.profiles import counted_positions
from core.game.ties import ROUNDING, ties_of
from core.game.tree import ChanceMove, Game
from core.game.values import evaluator
from core.jobs import checkpoint, tracked
from core.solve.binary.equilibria import solves_exactly
from core.solve.equilibria import find_equilibria
from core.solve.pareto import is_efficient

_STEPS = 60
_NEAR = Fraction(1, 10**6)  # how closely a change in the replies is located
_SIMPLE = 200  # the largest denominator with which a change is tried as a fraction


@dataclass(frozen=True, eq=False)
class Replies:
    """The others' equilibria when they know the first mover's probability."""

    game: Game
    probability: Fraction
    low: Floats  # (players, connected sets): the least payoff in each
    high: Floats
    profile: Floats  # the reply that the first mover likes best
    outcomes: Floats
    payoffs: Floats
    unique: bool
    assured: Floats  # the least that any of them pays, from the base and rounded up
    efficient: bool  # every one of them
    pattern: tuple[bytes, ...]  # the actions that each set always uses, and that it ever uses


@dataclass(frozen=True)
class Stretch:
    low: Fraction
    high: Fraction
    has_low: bool
    has_high: bool

    def __str__(self) -> str:
        if self.low == self.high:
            return f"p = {_text(self.low)}"
        above, below = ("≤" if has else "<" for has in (self.has_low, self.has_high))
        return f"{_text(self.low)} {above} p {below} {_text(self.high)}"


@dataclass(frozen=True, eq=False)
class FirstMover:
    game: Game
    row: int  # the action whose probability is committed
    runs: tuple[tuple[Replies, ...], ...]  # by probability; within a run nothing jumps
    efficient: tuple[Stretch, ...]
    # Where, besides, nobody gets less than in their worst equilibrium; None if those are unknown.
    acceptable: tuple[Stretch, ...] | None


def committed_row(game: Game, counts: str | None) -> int:
    """The first mover's action that a probability refers to. It refuses an unsuitable game."""
    first = game.nodes[0].infoset
    if first is None:
        raise InputError("This game does not begin with a player's move, so it has no first mover.")
    infoset = game.infosets[first]
    if len(infoset.actions) != 2:
        raise InputError(
            "A commitment is one probability, so the first move must have two actions. "
            f"Here it has {len(infoset.actions):,}."
        )
    if game.is_absent_minded:
        raise InputError("A commitment is not studied where a play can meet one choice twice.")
    row = game.rows[first][counted_positions(infoset, counts)[0]]
    rest = _committed(game, row, Fraction(0))
    if rest.action_count == len(rest.infosets):
        raise InputError("Nobody chooses after the first move, so a commitment changes nothing.")
    if not solves_exactly(rest):
        raise InputError(
            "The replies to a commitment are found for up to three further choices, each of "
            "two actions. This game has more."
        )
    return row


def _committed(game: Game, row: int, probability: Fraction) -> Game:
    """The game in which chance makes the first move."""
    root = Draft(game).root
    root.infoset = None
    root.chance = [
        ChanceMove(game.row_names[at], probability if at == row else 1 - probability)
        for at in game.rows[game.row_infoset[row]]
    ]
    return game_of(root, game.title, game.players, game.comment)


def reply_to(game: Game, counts: str | None, probability: Fraction) -> Replies:
    return _replies(game, committed_row(game, counts), probability)


def _replies(game: Game, row: int, probability: Fraction) -> Replies:
    found = find_equilibria(_committed(game, row, probability))
    if not found.components:
        raise InputError("The others have no equilibrium in behaviour strategies to reply with.")
    rows = game.rows[game.row_infoset[row]]
    own = [[float(probability if at == row else 1 - probability)] for at in rows]
    patterns = [
        (np.append(component.low > 0, component.high > 0).tobytes(), component.low.tolist(), at)
        for at, component in enumerate(found.components)
    ]
    sets = [
        np.insert(found.components[at].points, [rows.start] * 2, own, axis=0)
        for _, _, at in sorted(patterns)
    ]
    ties = ties_of(game)
    paid = [ties.centred.payoffs(points) + ties.base[:, None] for points in sets]
    profiles, payoffs = np.hstack(sets), np.hstack(paid)
    best = ties.centred.payoffs(profiles)[game.row_player[row]].argmax()
    return Replies(
        game,
        probability,
        read_only(np.array([each.min(axis=1) for each in paid]).T),
        read_only(np.array([each.max(axis=1) for each in paid]).T),
        read_only(profiles[:, best]),
        read_only(evaluator(game).outcomes(profiles[:, [best]])[:, 0]),
        read_only(payoffs[:, best]),
        unique=not np.ptp(profiles, axis=1).any(),
        assured=_payoffs_with_slack(game, profiles, 1).min(axis=1),
        efficient=bool(is_efficient(game, profiles).all()),
        pattern=tuple(pattern for pattern, _, _ in sorted(patterns)),
    )


def _payoffs_with_slack(game: Game, profiles: Floats, sign: int) -> Floats:
    ties = ties_of(game)
    slack = ties.least()[:, None] + ROUNDING * ties.outlier_table
    return (ties.table + sign * slack) @ evaluator(game).outcomes(profiles)


def study_first_mover(game: Game, counts: str | None) -> FirstMover:
    row = committed_row(game, counts)
    equilibria = find_equilibria(game)
    known = equilibria.complete and bool(equilibria.components)
    worst = np.full(len(game.players), -np.inf)
    if known:
        points = np.hstack([component.points for component in equilibria.components])
        worst = _payoffs_with_slack(game, points, -1).min(axis=1)
    found: dict[Fraction, Replies] = {}

    def acceptable(replies: Replies) -> bool:
        return replies.efficient and bool((replies.assured >= worst).all())

    def kind(probability: Fraction) -> object:
        """Finds the replies. The result differs wherever they change in kind."""
        checkpoint()
        if probability not in found:
            found[probability] = _replies(game, row, probability)
        replies = found[probability]
        return replies.pattern, replies.efficient, acceptable(replies)

    for step in tracked(range(_STEPS)):
        _narrow(Fraction(step, _STEPS), Fraction(step + 1, _STEPS), kind)
    ordered = [found[probability] for probability in sorted(found)]
    runs = tuple(tuple(run) for _, run in groupby(ordered, lambda replies: replies.pattern))
    efficient = _stretches(ordered, lambda replies: replies.efficient)
    fair = _stretches(ordered, acceptable) if known else None
    return FirstMover(game, row, runs, efficient, fair)


def _narrow(low: Fraction, high: Fraction, kind: Callable[[Fraction], object]) -> None:
    """Tries probabilities until each change of kind lies between two that are `_NEAR`."""
    if kind(low) == kind(high) or high - low <= _NEAR:
        return
    middle = (low + high) / 2
    # Changes mostly happen at simple fractions, so those and their neighbours go first.
    tries = [near for end, near in ((low, low + _NEAR), (high, high - _NEAR)) if _is_simple(end)]
    split = next(p for p in (*tries, middle.limit_denominator(_SIMPLE), middle) if low < p < high)
    _narrow(low, split, kind)
    _narrow(split, high, kind)


def _stretches(ordered: list[Replies], holds: Callable[[Replies], bool]) -> tuple[Stretch, ...]:
    """An end is the simple fraction at or just beside the last probability that qualifies."""
    ends = [(Fraction(0), True)] if holds(ordered[0]) else []
    for pair in pairwise(ordered):
        if holds(pair[0]) != holds(pair[1]):
            end = min(pair, key=lambda r: (not _is_simple(r.probability), not holds(r)))
            ends.append((end.probability, holds(end)))
    if holds(ordered[-1]):
        ends.append((Fraction(1), True))
    return tuple(
        Stretch(low, high, has_low, has_high)
        for (low, has_low), (high, has_high) in zip(ends[::2], ends[1::2], strict=True)
    )


def _is_simple(probability: Fraction) -> bool:
    return probability.denominator <= _SIMPLE


def _text(probability: Fraction) -> str:
    return str(probability) if _is_simple(probability) else f"{float(probability):.4f}"


def describe_ranges(study: FirstMover) -> str:
    mover = study.game.player_names[study.game.row_player[study.row]]
    if not study.efficient:
        return f"No commitment by {mover} makes every equilibrium reply Pareto efficient."
    text = f"{mover} holds play Pareto efficient with {_either(study.efficient)}."
    if study.acceptable == study.efficient:
        return f"{text} Nobody then gets less than in their worst equilibrium."
    if study.acceptable:
        ranges = _either(study.acceptable)
        return f"{text} With {ranges}, nobody gets less than in their worst equilibrium."
    if study.acceptable is not None:
        return f"{text} Someone then gets less than in their worst equilibrium."
    return text


def describe_replies(mover: str, replies: Replies) -> str:
    paid = ", ".join(f"{payoff:z.4g}" for payoff in replies.payoffs.round(12).tolist())
    if replies.unique:
        return f"The others' only equilibrium reply pays ({paid}), which is " + (
            "efficient." if replies.efficient else "not efficient."
        )
    verdict = "all efficient" if replies.efficient else "not all efficient"
    return f"There are several replies, {verdict}. The best for {mover} pays ({paid})."


def _either(stretches: tuple[Stretch, ...]) -> str:
    return listed(list(map(str, stretches)), "or")
