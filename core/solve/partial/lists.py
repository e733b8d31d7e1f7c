"""Some equilibria of a game that is too large to solve in full, or in which a player forgets."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from core.arrays import Floats
from core.errors import InputError
from core.game.tree import Game
from core.solve.components import Component, Perfection, component_of
from core.solve.corners import Corners, in_order
from core.solve.dominance import never_perfect
from core.solve.partial.absent_minded import best_replies, is_reply_exact
from core.solve.partial.joining import joined, united
from core.solve.partial.reply_turns import ROUNDS, reply_equilibria
from core.solve.partial.spreading import spread
from core.solve.partial.threats import threat_equilibria
from core.solve.qre import trace_branch
from core.solve.qre_equations import Form
from core.solve.regret import are_equilibria
from core.solve.strategic_form import Mixtures, StrategicForm, Table, linked, movers_of
from core.solve.subgames import has_perfect_information
from core.solve.two_players.lemke import sequence_equilibrium
from core.solve.two_players.sequence_form import has_sequence_form

MAX_PURE = 1000
_MAX_PURE_ROWS = 100_000  # those listed, times the actions
_REGRET = 1e-8  # of a player's scale of payoffs
_MOST_WIDENED = 3


def pure_part(form: StrategicForm) -> tuple[list[Component], str]:
    """The pure equilibria, and a sentence on how many of them these are."""
    game = form.game
    if not form.fits():
        if has_perfect_information(game) and not any(form.floors):
            profiles, count = threat_equilibria(game)
            if count:
                some = "each" if count == profiles.shape[1] else profiles.shape[1]
                said = f"It has a pure equilibrium for {some} of the {count:,} plays that have one."
                return joined(game, [], lone_points(game, form.floors, profiles)), said
        said = "Not all pure equilibria are sought among so many strategies."
        if not form.recalls or has_perfect_information(game):
            return [], said
        profiles = reply_equilibria(game, form.floors)
        if profiles.size:
            said += " It has some that best replies lead to."
        return joined(game, [], lone_points(game, form.floors, profiles)), said
    found, count = pure_equilibria(form, form.tabulate())
    if count > _most_pure(game):
        return found, f"It has a sample of the {count:,} pure equilibria."
    return found, "It has every pure equilibrium." if count else "There is no pure equilibrium."


def _most_pure(game: Game) -> int:
    return min(MAX_PURE, _MAX_PURE_ROWS // max(1, game.action_count))


def pure_equilibria(form: StrategicForm, table: Table) -> tuple[list[Component], int]:
    """Up to a limit in linked sets, shared out among the sets, and the number that there are."""
    stable, strict = np.ones(form.shape, dtype=bool), np.ones(form.shape, dtype=bool)
    for axis, payoffs in enumerate(table):
        best = payoffs == payoffs.max(axis=axis, keepdims=True)
        stable &= best
        strict &= best.sum(axis=axis, keepdims=True) == 1
    cells = np.argwhere(stable).tolist()
    points: list[Mixtures] = [tuple(((at, 1),) for at in cell) for cell in cells]
    excluded = never_perfect(form.game, form.floors) if cells else frozenset[int]()
    room = _most_pure(form.game)
    # A forgetful player may be unable to mix two strategies.
    groups = (linked(points) if form.recalls else [[point] for point in points])[:room]
    found = []
    for at, group in enumerate(sorted(groups, key=len)):
        share = min(len(group), room // (len(groups) - at))
        ranked, room = sorted(group), room - share
        corners = Corners(
            form, [ranked[n] for n in np.linspace(0, len(group) - 1, share, dtype=int)]
        )
        is_strict = strict[tuple(mixture[0][0] for mixture in group[0])]
        verdict = corners.perfection(excluded, bool(is_strict))
        found.append(corners.component(verdict))
    return in_order(form.game, found), len(cells)


def lone_points(game: Game, floors: tuple[Fraction, ...], profiles: Floats) -> list[Component]:
    """Each equilibrium as a set of its own."""
    excluded = list(never_perfect(game, floors))
    least = np.array([float(floors[player]) for player in game.row_player])
    found = []
    for profile in profiles.T:
        is_meant = profile > least
        verdict: Perfection = "no" if is_meant[excluded].any() else "undecided"
        found.append(component_of(profile[:, None], "yes" if is_meant.all() else verdict))
    return found


def widened(game: Game, found: Sequence[Component]) -> list[Component]:
    """The first few sets get further points. It needs perfect recall, and no trembles."""
    sets, floors = list(found), (Fraction(0),) * len(game.players)
    for at, own in enumerate(sets[:_MOST_WIDENED]):
        listed = {tuple(point) for each in sets for point in each.points.T.round(9)}
        more = {tuple(point.round(9)): point for point in spread(game, own.points[:, -1]).T}
        if new := [point for key, point in more.items() if key not in listed]:
            sets[at] = united([own, *lone_points(game, floors, np.array(new).T)])
    return sets


def one_more(
    game: Game, floors: tuple[Fraction, ...], found: list[Component]
) -> tuple[list[Component], str]:
    """Adds an equilibrium that may be mixed, and says how it was found."""
    if has_sequence_form(game) and (exact := sequence_equilibrium(game, floors)):
        profile, how = np.array(exact, dtype=float), "It has an exact one from the sequence form."
    elif not any(floors) and (limit := branch_limit(game, ("agent", "strategic"))) is not None:
        profile, how = limit, "The limit of the quantal response branch is included."
    elif not found and (rests := reply_equilibria(game, floors)).size:
        profile, how = rests[:, 0], "It has one that best replies lead to."
    else:
        return found, "" if any(floors) else "The search for a mixed one gave up at its limits."
    return joined(game, found, lone_points(game, floors, profile[:, None])), how


def branch_limit(game: Game, forms: tuple[Form, ...] = ("strategic", "agent")) -> Floats | None:
    """Where the first of these branches ends whose regret confirms it as an equilibrium."""
    for form in forms:
        try:
            limit = trace_branch(game, form).limit
        except InputError:  # too large to trace
            continue
        if limit is not None and are_equilibria(game, limit[:, None], _REGRET)[0]:
            return limit
    return None


def absent_minded_equilibria(
    game: Game, floors: tuple[Fraction, ...]
) -> tuple[list[Component], str]:
    """Where turns of best replies come to rest, and why there may be more, if there may."""
    movers, profile = movers_of(game), game.uniform()
    for _ in range(ROUNDS):
        before = profile
        for player in movers:
            replies, is_best = best_replies(game, player, profile, floors[player])
            profile = profile if is_best else replies[:, 0]
        if len(movers) == 1 or profile is before:
            break
    else:
        return [], "a player is absent-minded, and best replies do not come to rest"
    profiles = replies if len(movers) == 1 else profile[:, None]
    found = joined(game, [], lone_points(game, floors, profiles))
    is_exact = len(game.choice_sets) == 1 and is_reply_exact(game, movers[0])
    if is_exact and all(own.points.shape[1] == 1 for own in found):
        return found, ""
    return found, "a player is absent-minded, so it was searched numerically"
