"""Playing a session: the bots choose, each match's plays are shuffled and paired, and all learn."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from core.arrays import Floats, Ints, read_only
from core.data.choices import PLAYS_A_PERIOD
from core.game.tree import Game
from core.rules.registry import RULES
from core.rules.steps import whole_steps
from core.simulate.engine import Checkpoint, Engine
from core.simulate.population import Population
from core.simulate.randomness import Purpose, uniforms
from core.teaching.play.session import Session

HUMAN_SLOT = 0
_SPREAD = 0.8  # of the bots' starts, from uniform play toward a random strategy
_SHUFFLE, _CHANCE, _SAMPLE = 1, 2, 3  # each has its own random numbers


@dataclass(frozen=True, eq=False)
class Period:
    counts: Ints  # (actions, slots)
    seats: Ints  # (players, matches): the slot of whoever played that part
    histograms: Ints  # (matches, leaves)
    sampled: Ints  # (matches,): the leaf of the sampled play
    sampled_moves: Ints  # (sets, slots): each subject's action in it, reached or not
    points: dict[int, Fraction]  # earned in each of the human's roles
    totals: dict[int, Fraction]  # up to and with this period

    def match_of(self, role: int) -> int:
        return int(np.argmax(self.seats[role] == HUMAN_SLOT))

    def histogram(self, role: int) -> list[int]:
        return [int(count) for count in self.histograms[self.match_of(role)]]

    def sampled_leaf(self, role: int) -> int:
        return int(self.sampled[self.match_of(role)])

    def count(self, game: Game, role: int, row: int) -> int:
        """How often the action was chosen in the match of the human in `role`."""
        return int(self.counts[row, self.seats[game.row_player[row], self.match_of(role)]])


@dataclass(frozen=True, eq=False)
class Played:
    game: Game
    session: Session
    periods: tuple[Period, ...]
    checkpoints: tuple[Checkpoint, ...]  # before each period, and after the last


def play_session(game: Game, session: Session, known: Played | None = None) -> Played:
    """`known` only saves time, in the periods that it shares with this session."""
    session.check(game)
    setup, seed = session.setup, (session.setup.seed,)
    group = Population(tuple(game.uniform()), "spread", spread=_SPREAD, subjects=setup.subjects)
    rule = RULES[setup.bots_rule](dict(session.settings))
    engine = Engine(game, rule, group.starts(game, seed), group.matches(game, seed), seed=seed)
    periods: list[Period] = []
    checkpoints = [engine.first]
    if known and (shared := session.periods_shared(known.session)):
        periods, checkpoints = list(known.periods[:shared]), list(known.checkpoints[: shared + 1])
    own_rows = [row for index in setup.sets(game) for row in game.rows[index]]
    for now in range(len(periods), len(session.choices)):
        at = checkpoints[-1]
        # A trial period, to see what the bots intend.
        counts = _whole_counts(game, next(engine.run(now + 1, at)).play[0, ..., 0])
        counts[own_rows, HUMAN_SLOT] = session.choices[now]
        seats = engine.matching.seats(range(now, now + 1))[0]
        periods.append(_period(game, session, periods, counts, seats))
        taught = _sampled_play(game, periods[-1]) if rule.draws_actions else counts / PLAYS_A_PERIOD
        imposed = np.broadcast_to(taught, (now + 1, *taught.shape))
        checkpoints.append(next(engine.run(now + 1, at, imposed)).after)
    return Played(game, session, tuple(periods), tuple(checkpoints))


def _whole_counts(game: Game, probabilities: Floats) -> Ints:
    counts = np.empty(probabilities.shape, dtype=np.intp)
    for rows in game.rows_by_name:
        counts[rows] = whole_steps(probabilities[rows], PLAYS_A_PERIOD)
    return counts


def _sampled_play(game: Game, period: Period) -> Floats:
    pure = np.zeros(period.counts.shape)
    np.put_along_axis(pure, game.first_rows[:, None] + period.sampled_moves, 1.0, axis=0)
    return pure


def _period(
    game: Game, session: Session, before: list[Period], counts: Ints, seats: Ints
) -> Period:
    setup, now, size = session.setup, len(before), counts.shape[1]

    def draws(stream: int, *shape: int) -> Floats:
        drawn: Floats = uniforms((setup.seed, stream), Purpose.PLAY, range(now, now + 1), shape)[0]
        return drawn

    moves = _shuffled(game, counts, draws(_SHUFFLE, len(game.infosets), size, PLAYS_A_PERIOD))
    sitting = seats[[infoset.player for infoset in game.infosets]]  # (sets, matches)
    paired = np.take_along_axis(moves, sitting[..., None], axis=1)
    chance_nodes = sum(bool(node.chance) for node in game.nodes)
    leaves = _walk(game, paired, draws(_CHANCE, chance_nodes, size, PLAYS_A_PERIOD))
    picked, matches = (draws(_SAMPLE, size) * PLAYS_A_PERIOD).astype(np.intp), np.arange(size)
    sampled_moves = np.empty_like(sitting)
    np.put_along_axis(sampled_moves, sitting, paired[:, matches, picked], axis=1)
    histograms = np.array([np.bincount(ends, minlength=len(game.leaves)) for ends in leaves])
    period = Period(
        read_only(counts), seats, histograms, leaves[matches, picked], sampled_moves, {}, {}
    )
    for role in setup.roles:
        payoffs = [leaf[role] for leaf in game.leaf_payoffs]
        pairs = zip(period.histogram(role), payoffs, strict=True)
        average = sum((count * payoff for count, payoff in pairs), Fraction(0)) / PLAYS_A_PERIOD
        points = average if setup.pay == "average" else payoffs[period.sampled_leaf(role)]
        period.points[role] = points
        period.totals[role] = points + (before[-1].totals[role] if before else 0)
    return period


def _shuffled(game: Game, counts: Ints, keys: Floats) -> Ints:
    """Shape (sets, slots, plays): the position of the action, each exactly as often as chosen."""
    in_order = [
        [np.repeat(infoset.by_name, own) for own in counts[game.rows_by_name[index]].T]
        for index, infoset in enumerate(game.infosets)
    ]
    return np.take_along_axis(np.array(in_order), np.argsort(keys, axis=2), axis=2)


def _walk(game: Game, moves: Ints, luck: Floats) -> Ints:
    """Shape (matches, plays): the leaf at which each play ends."""
    at, chances = np.zeros(moves.shape[1:], dtype=np.intp), iter(luck)
    for index, node in enumerate(game.nodes):  # a parent comes before its children
        if node.infoset is not None:
            move = moves[node.infoset]
        elif node.chance:
            edges = np.cumsum([float(move.probability) for move in node.chance[:-1]])
            move = np.searchsorted(edges, next(chances), side="right")
        else:
            continue
        at = np.where(at == index, np.array(node.children)[move], at)
    return np.searchsorted(game.leaves, at)
