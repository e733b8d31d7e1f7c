"""Why a profile is, or is not, an equilibrium, and which beliefs hold it up."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice

import numpy as np

from core.analysis.beliefs import CLOSE, BeliefRange, NodeValues
from core.analysis.incentives import Incentives, incentives
from core.arrays import Floats
from core.errors import listed
from core.game.signalling import separation
from core.game.table import simultaneous_plays
from core.game.tree import Game
from core.game.words import bound_text, is_unbounded, node_texts, number_text, subject
from core.solve.regret import are_equilibria, is_regret_exact, regret

Beliefs = tuple[tuple[int, tuple[float, ...]], ...]  # information sets, each with its belief

MOST_FREE_NODES = 200  # each takes up to two linear programs
_MOST_SENTENCES, _MOST_NAMED = 4, 3
_SIMPLE = 60  # a belief in sixtieths, such as 1/3 or 1/10, is round already


@dataclass(frozen=True, eq=False)
class OffPath:
    """A set at which no belief follows from play."""

    infoset: int
    nodes: tuple[str, ...]  # in words
    supporting: BeliefRange | None  # None if no belief holds the play there up
    belief: Floats  # the one in force
    holds: bool  # whether that one does


@dataclass(frozen=True, eq=False)
class Verdict:
    headline: str
    reasons: tuple[str, ...]
    profile: tuple[float, ...]
    incentives: Incentives  # under the beliefs in force
    off_path: tuple[OffPath, ...]


def judge(
    game: Game,
    profile: tuple[float, ...],
    trembles: tuple[Fraction, ...] = (),
    beliefs: Beliefs = (),
    suggested: tuple[float, ...] | None = None,
) -> Verdict:
    """Off the path the given `beliefs` count, or else ones that hold the play up, if any do.

    Among those it prefers the `suggested`, which are by node, in round numbers if these hold too.
    """
    play, off_path = np.array(profile), _off_path(game, profile, beliefs, suggested)
    seen = incentives(game, play, {each.infoset: each.belief for each in off_path})
    headline, reasons = _explained(game, play, trembles, seen, off_path)
    return Verdict(headline, tuple(islice(reasons, _MOST_SENTENCES)), profile, seen, off_path)


@lru_cache(maxsize=2)  # moving a belief changes no range
def _ranges(game: Game, profile: tuple[float, ...]) -> dict[int, BeliefRange | None]:
    play, ranges, room = np.array(profile), {}, MOST_FREE_NODES
    values = NodeValues(game, play)
    for index in incentives(game, play).free:
        if len(game.rows[index]) > 1 and len(game.members[index]) <= room:
            ranges[index], room = values.supporting(index), room - len(game.members[index])
    return ranges


def _off_path(
    game: Game, profile: tuple[float, ...], beliefs: Beliefs, suggested: tuple[float, ...] | None
) -> tuple[OffPath, ...]:
    values, given, found = NodeValues(game, np.array(profile)), dict(beliefs), []
    for index, supporting in _ranges(game, profile).items():
        members = game.members[index]
        belief = supporting.example if supporting else np.full(len(members), 1 / len(members))
        offer = np.array([suggested[node] for node in members]) if suggested else belief
        if index in given:
            belief = np.array(given[index])
        elif np.isclose(offer.sum(), 1) and values.holds(index, offer):
            belief = _rounded(values, index, offer)
        holds = values.holds(index, belief)
        found.append(OffPath(index, node_texts(game, index), supporting, belief, holds))
    return tuple(found)


def _rounded(values: NodeValues, index: int, belief: Floats) -> Floats:
    """The nearest in quarters, or else tenths or hundredths, with the same best responses."""
    best = values.under(index, belief)[1]
    if np.allclose(belief * _SIMPLE, np.round(belief * _SIMPLE)):
        return belief
    for parts in (4, 10, 100):
        for whole in (np.round, np.floor, np.ceil):
            near: Floats = np.diff(whole(belief.cumsum()[:-1] * parts), prepend=0, append=parts)
            near /= parts
            if near.min() >= 0 and np.array_equal(values.under(index, near)[1], best):
                return near
    return belief


def _explained(
    game: Game,
    play: Floats,
    trembles: tuple[Fraction, ...],
    seen: Incentives,
    off_path: tuple[OffPath, ...],
) -> tuple[str, Iterator[str]]:
    """The headline, and the reasons with the weightiest first."""
    by_bayes = _beliefs_that_follow(game, seen)
    if (
        any(trembles)
        and not game.is_absent_minded
        and _only_trembles_err(game, play, seen, trembles)
    ):
        reason = "Every choice is now tested, and a worse action is played only as a tremble."
        return "An equilibrium of the perturbed game", chain([reason], by_bayes)
    is_nash = bool(are_equilibria(game, play[:, None], CLOSE)[0])
    if is_nash and not is_regret_exact(game):
        reason = "No change that was tried gains. Another may, since a player forgets."
        return "Undecided", iter([reason])
    erring = [at for at in _erring(game, play, seen) if at not in seen.free]
    costly = [_worse_action_text(game, play, seen, at) for at in erring if seen.reached[at]]
    untested = [_worse_action_text(game, play, seen, at) for at in erring if not seen.reached[at]]
    if untested:
        untested[0] += " That survives only because it is never tested."
    untested += [_range_text(game, play, each) for each in off_path if not each.supporting]
    broken = [each for each in off_path if each.supporting and not each.holds]
    if not is_nash and not costly:
        gain = float(regret(game, play[:, None])[0])
        costly = [f"A player gains {gain:.4g} by changing several choices at once."]
    reasons = [*costly, *untested]
    if broken:
        reasons += _after_switch(game, play, seen, broken[0].infoset, is_nash)
    elif not reasons:
        reasons.append("Every action in use is a best response.")
    held_up = sorted((each for each in off_path if each.supporting), key=lambda each: each.holds)
    reasons += [_range_text(game, play, each) for each in held_up]
    if sum(len(game.rows[at]) > 1 for at in seen.free) > len(off_path):
        reasons.insert(1, f"Beliefs off the path are sought at {MOST_FREE_NODES} nodes only.")
    kind = separation(game, play)
    headline = f"A {kind} Nash equilibrium" if kind else "A Nash equilibrium"
    if not is_nash:
        headline = "Not an equilibrium"
    if any(trembles):
        headline += " of the game without trembles"
    elif is_nash and untested:
        headline += ", but it fails if a hand trembles"
    elif is_nash and broken:
        headline += ", but this belief does not hold it up"
    return headline, chain(reasons, by_bayes)


def _erring(game: Game, play: Floats, seen: Incentives) -> list[int]:
    """The sets at which a worse action is in use."""
    worse = np.flatnonzero((play > 0) & ~seen.best & ~np.isnan(seen.values))
    return list(dict.fromkeys(game.row_infoset[row] for row in worse))


def _worse_action_text(game: Game, play: Floats, seen: Incentives, index: int) -> str:
    rows, names = game.rows[index], game.infosets[index].names
    values, worse = seen.values[rows], np.flatnonzero((play[rows] > 0) & ~seen.best[rows])
    used, best = worse[values[worse].argmin()], values.argmax()
    verb = "plays" if play[rows][used] == 1 else "sometimes plays"
    less, more = _told_apart(values[used], values[best])
    return (
        f"{subject(game, index)} {verb} {names[used]}, worth {less}, "
        f"though {names[best]} is worth {more}."
    )


def _after_switch(
    game: Game, play: Floats, seen: Incentives, index: int, is_nash: bool
) -> list[str]:
    """What follows if the set's player acts on a belief that does not hold their plan up."""
    rows, switched = game.rows[index], play.copy()
    best = rows[seen.values[rows].argmax()]
    switched[rows], switched[best] = 0.0, 1.0
    sentences = [f"With this belief, {_worse_action_text(game, play, seen, index)}"]
    if is_nash:
        then = incentives(game, switched)
        tempted = [at for at in _erring(game, switched, then) if then.reached[at]]
        if tempted:
            own = game.rows[tempted[0]]
            better = game.row_names[own[then.values[own].argmax()]]
            effect = f"{subject(game, tempted[0])} would switch to {better}"
            sentences.append(f"Against {game.row_names[best]} there, {effect}.")
        elif are_equilibria(game, switched[:, None], CLOSE)[0]:
            sentences.append(f"With {game.row_names[best]} there, it is still a Nash equilibrium.")
    return sentences


def _range_text(game: Game, play: Floats, free: OffPath) -> str:
    used = [game.row_names[row] for row in game.rows[free.infoset] if play[row] > 0]
    plan = f"mixing {listed(used, most=_MOST_NAMED)}" if used[1:] else used[0]
    start = f"{subject(game, free.infoset)} is off the path"
    if free.supporting is None:
        return f"{start}, and no belief makes {plan} a best response there."
    start += ", where Bayes' rule is silent"
    ends = zip(free.nodes, free.supporting.low, free.supporting.high, strict=True)
    bounds = [(node, low, high) for node, low, high in ends if not is_unbounded(low, high)]
    if not bounds:
        return f"{start}. Any belief makes {plan} a best response."
    is_pair = len(free.nodes) == 2
    needs = [f"the belief that {node} is {bound_text(*span)}" for node, *span in bounds]
    condition = f"if {needs[0]}" if is_pair else f"only if {listed(needs, most=_MOST_NAMED)}"
    return f"{start}. There {plan} is a best response {condition}."


def _beliefs_that_follow(game: Game, seen: Incentives) -> Iterator[str]:
    if simultaneous_plays(game):  # there a belief is just the others' play
        return
    for index, members in enumerate(game.members):
        if len(members) == 1 or index in seen.free:
            continue
        belief, nodes = seen.beliefs[list(members)], node_texts(game, index)
        possible = [(nodes[at], number_text(belief[at])) for at in np.flatnonzero(belief)]
        if len(possible) == 1:
            held = f"is sure that {possible[0][0]}"
        elif len(members) == 2:
            held = f"believes that {possible[0][0]} with probability {possible[0][1]}"
        else:
            shares = [f"{node} ({share})" for node, share in possible]
            held = f"believes that {listed(shares, 'or', _MOST_NAMED)}"
        start = "By Bayes' rule" if seen.reached[index] else "If play gets there"
        yield f"{start}, {subject(game, index)} {held}."


def _told_apart(less: float, more: float) -> tuple[str, str]:
    """With four digits, or as many as it takes for the two to differ."""
    digits = next((n for n in range(4, 16) if f"{less:.{n}g}" != f"{more:.{n}g}"), 16)
    return f"{less:z.{digits}g}".replace("-", "−"), f"{more:z.{digits}g}".replace("-", "−")


def _only_trembles_err(
    game: Game, play: Floats, seen: Incentives, trembles: tuple[Fraction, ...]
) -> bool:
    spare = play - np.array([float(trembles[player]) for player in game.row_player])
    matters = seen.reached[list(game.row_infoset)] & ~seen.best
    return bool((spare > -CLOSE).all() and (spare[matters] < CLOSE).all())
