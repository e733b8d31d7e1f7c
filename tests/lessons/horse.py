"""What the lessons on the horse speak of. Play is the three players' chances of R."""

import numpy as np
from scipy.optimize import brentq

from core.jobs import last
from core.simulate.paths import simulate_paths
from core.solve.ladder import judged_equilibria
from tests.games import HORSE

L, R = 0, 1
Z1, Z2, Z3, Z4, Z5 = PAYOFFS = np.array(HORSE.leaf_payoffs, float)


def outcomes(p1, p2, p3):
    left, right = 1 - p1, p1 * (1 - p2)
    return np.array([left * (1 - p3), left * p3, right * (1 - p3), right * p3, p1 * p2])


def payoffs(*play):
    return outcomes(*play) @ PAYOFFS


def beliefs(p1, p2, _=None):
    """Player 3's, in her left and her right node."""
    reach = np.array([1 - p1, p1 * (1 - p2)])
    return reach / reach.sum()


def values(player, p1, p2, p3):
    """Of L and R, if the player's turn comes. Players count from 1."""
    if player == 1:
        return np.array([payoffs(own, p2, p3)[0] for own in (L, R)])
    if player == 2:
        return np.array([payoffs(1, own, p3)[1] for own in (L, R)])
    return beliefs(p1, p2) @ np.array([[Z1[2], Z2[2]], [Z3[2], Z4[2]]])


def gain(player, *play):
    """From R over L."""
    left, right = values(player, *play)
    return right - left


def is_nash(*play):
    changed = ((at, (*play[:at], own, *play[at + 1 :])) for at in range(3) for own in (L, R))
    return all(payoffs(*other)[at] <= payoffs(*play)[at] + 1e-9 for at, other in changed)


def root(function):
    return brentq(function, 0, 1, xtol=1e-13)


# Where the better move changes: by player 3's chance of R, and by her belief in the right node.
PLAYER_2_TURNS = root(lambda p3: gain(2, 1, 0, p3))
PLAYER_3_TURNS = root(lambda p1: gain(3, p1, 0, 0))


def sets():
    """The perfect set and the imperfect one."""
    perfect, imperfect = judged_equilibria(HORSE).components
    assert (perfect.perfect, imperfect.perfect) == ("yes", "no")
    return perfect, imperfect


def is_in(component, play):
    return (component.low[1::2] - 1e-9 <= play).all() and (
        play <= component.high[1::2] + 1e-9
    ).all()


def ends_of(component):
    """The outcomes that the set can reach, counted from 1."""
    return {at + 1 for p in component.points[1::2].T for at in np.flatnonzero(outcomes(*p) > 1e-9)}


def least_r_of_player_2():
    return min(component.low[3] for component in sets())


def path_of(scenario, rule=0):
    """Row 0 is period 1."""
    return (
        last(simulate_paths(scenario.simulation)).paths[rule].curves["probabilities"].mean[1::2].T
    )


def first_period(holds):
    return np.flatnonzero(holds)[0] + 1


def period_of_rest(path):
    return np.flatnonzero((path != path[-1]).any(axis=1))[-1] + 2
