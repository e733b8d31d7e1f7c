"""Play is Row's chance of Down and Column's of Right, which are what the plots count."""

from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from scipy.special import expit

from core.solve.qre import trace_branch
from core.tables.analysis.printed import published_table
from core.tables.analysis.theories import series_of
from tests.lessons.captions import Captions

lesson = Captions("10-three-theories")
test_scene = lesson.test()
lesson.no_numbers("Where does play settle?")

GAME = lesson["Look for a resting place"].scenario.game
SERIES, _ = series_of(GAME)
LAMBDA = lesson["Quantal response: better, not best"].scenario.qre.lam
THEORIES = "Nash", "Quantal response", "Impulse balance"


def tables(game):
    """Each player's payoffs, by their own action and then the other's."""
    cells = np.array(game.leaf_payoffs, float).reshape(2, 2, 2)
    return cells[..., 0], cells[..., 1].T


def gains(game):
    """Each player's, from their second action, against each of the other's."""
    return np.array([own[1] - own[0] for own in tables(game)])


def nash(game):
    return np.array([first / (first - second) for first, second in gains(game)[::-1]])


def sure(own):
    return own.min(axis=1).max()


def impulses(own):
    felt = own - np.maximum(sure(own) - own, 0)
    return felt.max(axis=0) - felt


@cache
def plotted():
    """By name, as (games, players)."""
    table = published_table(GAME, "theories-each", None).table
    columns = dict(zip(table.columns, zip(*table.rows, strict=True), strict=True))
    assert list(dict.fromkeys(columns["choice"])) == ["Row: Down", "Column: Right"]
    return {name: np.reshape(columns[name], (2, -1)).T for name in ("Observed", *THEORIES)}


def bars(scene):
    assert scene.scenario.counts is None
    _, at = series_of(scene.scenario.game)
    return [play[at] for play in plotted().values()]


@lesson.scene("Look for a resting place")
def _(scene):
    assert not scene.scenario.matrix.best_replies
    assert (gains(GAME) > 0).tolist() == [[False, True], [True, False]]


@lesson.scene("Nash: keep the other indifferent")
def _(scene):
    (row, _), (down, right) = tables(GAME), nash(GAME)
    assert scene.scenario.responses.point == pytest.approx((down, right))
    return row, right, down, [row[0, 0], 1, row[1, 0], 1, row[1, 1]]  # the list is the equation


@lesson.scene("Quantal response: better, not best")
def _(scene):
    play = trace_branch(GAME).at(LAMBDA).reshape(2, 2)
    assert play[:, 1] == pytest.approx(expit(LAMBDA * (gains(GAME) * play[::-1]).sum(axis=1)))
    assert play[:, 1] == pytest.approx(plotted()["Quantal response"][0], abs=0.002)
    return LAMBDA, play[1, 1], nash(GAME)[1]


@lesson.scene("Impulses: what you missed")
def _(scene):
    row, column = tables(GAME)
    missed, loss, felt = row[1, 1] - row[0, 1], sure(row) - row[0, 1], impulses(row)
    assert column.min() == sure(column)
    yield 1 + (felt[0, 1] - missed) / loss, sure(row), felt[0, 1], missed, loss, felt[1, 0]
    yield sure(column), impulses(column).diagonal()


@lesson.scene("Impulse balance")
def _(scene):
    (row, column), (down, right) = map(impulses, tables(GAME)), bars(scene)[3]
    cells = np.outer([1 - down, down], [1 - right, right])
    assert row[0, 1] * cells[0, 1] == pytest.approx(row[1, 0] * cells[1, 0])
    assert column[0, 0] * cells[0, 0] == pytest.approx(column[1, 1] * cells[1, 1])
    return row[0, 1], row[1, 0], column.diagonal(), down, right


@lesson.scene("What did people do?")
def _(scene):
    seen, *theories = bars(scene)
    errors = np.abs(np.array(theories) - seen)
    assert THEORIES[errors[:, 1].argmin()] == "Quantal response"
    assert errors[:, 0].max() < 0.05
    return [play[1] for play in theories], seen[::-1]


@lesson.scene("A twin game")
def _(scene):
    row, column = np.subtract(tables(scene.scenario.game), tables(GAME))
    assert not row[:, 0].any()
    assert not column[:, 1].any()
    moved = np.subtract(bars(scene), bars(lesson["What did people do?"])).round(6)
    assert np.sign(moved).tolist() == [[-1, 1], [0, 0], [0, 0], [-1, -1]]
    return set(row[:, 1]), set(column[:, 0]), bars(scene)[0]


@lesson.scene("Twelve games")
def _(scene):
    games, play = SERIES.games, plotted()
    assert np.array_equal(*np.split(np.array([gains(game) for game in games]), 2))
    assert play["Nash"] == pytest.approx(np.array([nash(game) for game in games]))
    assert (play["Nash"][:, 1] < play["Observed"][:, 1]).all()
    return len(games), LAMBDA


@lesson.scene("The verdict")
def _(scene):
    play = plotted()
    of_nash, *rivals = (np.square(play[name] - play["Observed"]).sum() for name in THEORIES)
    assert max(rivals) < 1.5 * min(rivals)
    return [of_nash / max(rivals)]


@lesson.scene("What to remember")
def _(scene):
    changed = GAME.with_payoff(0, 0, Fraction(19))
    assert nash(changed)[0] == nash(GAME)[0]
    assert trace_branch(changed).at(LAMBDA)[0] > trace_branch(GAME).at(LAMBDA)[0]
    return GAME.leaf_payoffs[0][0], tables(changed)[0], nash(changed)[::-1]
