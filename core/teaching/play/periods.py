"""Playing a session: the bots choose, the matches are played, and all learn."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Generic, TypeVar

import numpy as np

from core.arrays import Floats, Ints, read_only
from core.data.choices import PLAYS_A_PERIOD
from core.game.formula.game import NumberGame
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.simulate.crowds import Pool
from core.simulate.engine import Checkpoint, Engine
from core.simulate.population import Population
from core.teaching.play.conditions import BOTS_SPREAD
from core.teaching.play.matches import Plays, play_matches, whole_counts
from core.teaching.play.numbers import NumberBots, outcomes_of
from core.teaching.play.session import HUMAN_SLOT, Session

G = TypeVar("G")
P = TypeVar("P")


@dataclass(frozen=True, eq=False)
class Period(Plays):
    counts: Ints  # (actions, slots)
    seats: Ints  # (players, matches): the slot of whoever played that part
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
class NumberPeriod:
    places: Ints  # of each subject's number
    members: Ints  # (players, matches)
    met: Ints  # the others in the human's match
    case: int  # of their statistic
    points: Fraction
    total: Fraction  # up to and with this period

    @property
    def own(self) -> int:
        return int(self.places[HUMAN_SLOT])


@dataclass(frozen=True, eq=False)
class _Played(Generic[G, P]):
    game: G
    session: Session
    periods: tuple[P, ...]
    checkpoints: tuple[Checkpoint, ...]  # before each period, and after the last


class Played(_Played[Game, Period]):
    """A session of a tree or a table."""


class PlayedNumbers(_Played[NumberGame, NumberPeriod]):
    """A session of a game of numbers."""


AnyPlayed = Played | PlayedNumbers


def play_session(game: AnyGame, session: Session, known: AnyPlayed | None = None) -> AnyPlayed:
    """`known` only saves time, in the periods that it shares with this session."""
    session.check(game)
    periods: list[Any] = []
    checkpoints: list[Checkpoint] = []
    if known and (shared := session.periods_shared(known.session)):
        periods, checkpoints = list(known.periods[:shared]), list(known.checkpoints[: shared + 1])
    if isinstance(game, Game):
        return _play_tree(game, session, periods, checkpoints)
    return _play_numbers(game, session, periods, checkpoints)


def _play_tree(
    game: Game, session: Session, periods: list[Period], checkpoints: list[Checkpoint]
) -> Played:
    setup, seed = session.setup, (session.setup.seed,)
    group = Population(tuple(game.uniform()), "spread", spread=BOTS_SPREAD, subjects=setup.subjects)
    rule = session.bots_rule
    engine = Engine(game, rule, group.starts(game, seed), group.matches(game, seed), seed=seed)
    checkpoints = checkpoints or [engine.first]
    own_rows = [row for index in setup.sets(game) for row in game.rows[index]]
    for now in range(len(periods), len(session.choices)):
        at = checkpoints[-1]
        # A trial period, to see what the bots intend.
        counts = whole_counts(game, next(engine.run(now + 1, at)).play[0, ..., 0])
        counts[own_rows, HUMAN_SLOT] = session.choices[now]
        seats = engine.matching.seats(range(now, now + 1))[0]
        periods.append(_period(game, session, periods, counts, seats))
        taught = _sampled_play(game, periods[-1]) if rule.draws_actions else counts / PLAYS_A_PERIOD
        imposed = np.broadcast_to(taught, (now + 1, *taught.shape))
        checkpoints.append(next(engine.run(now + 1, at, imposed)).after)
    return Played(game, session, tuple(periods), tuple(checkpoints))


def _sampled_play(game: Game, period: Period) -> Floats:
    pure = np.zeros(period.counts.shape)
    np.put_along_axis(pure, game.first_rows[:, None] + period.sampled_moves, 1.0, axis=0)
    return pure


def _period(
    game: Game, session: Session, before: list[Period], counts: Ints, seats: Ints
) -> Period:
    setup = session.setup
    plays = play_matches(game, counts, seats, PLAYS_A_PERIOD, setup.seed, len(before))
    period = Period(
        plays.histograms, plays.sampled, plays.sampled_moves, read_only(counts), seats, {}, {}
    )
    for role in setup.roles:
        points = setup.points(game, role, period.histogram(role), period.sampled_leaf(role))
        period.points[role] = points
        period.totals[role] = points + (before[-1].totals[role] if before else 0)
    return period


def _play_numbers(
    game: NumberGame, session: Session, periods: list[NumberPeriod], checkpoints: list[Checkpoint]
) -> PlayedNumbers:
    setup = session.setup
    pool = Pool(game.player_count, setup.subjects, (setup.seed,) if setup.subjects > 1 else None)
    bots = NumberBots(game, session.bots_rule, pool.players * pool.matches, setup.seed)
    checkpoints = checkpoints or [bots.first]
    for now in range(len(periods), len(session.choices)):
        places, (members,) = bots.places(checkpoints[-1]), pool.seats(range(now, now + 1))
        places[HUMAN_SLOT] = session.choices[now].index(1)
        ((seat, match),) = np.argwhere(members == HUMAN_SLOT)
        case, points = outcomes_of(game, places[members[:, match]])[seat]
        total = points + (periods[-1].total if periods else 0)
        met = np.delete(members[:, match], seat)
        periods.append(NumberPeriod(places, members, met, case, points, total))
        checkpoints.append(bots.learnt(checkpoints[-1], members, places))
    return PlayedNumbers(game, session, tuple(periods), tuple(checkpoints))
