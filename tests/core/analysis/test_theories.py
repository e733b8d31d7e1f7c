import json
from itertools import permutations

import numpy as np
import pytest
from scipy.optimize import fsolve, minimize_scalar

from core.analysis.request import Request
from core.data.loading import load_experiment
from core.files import RESOURCES
from core.fitting.qre_fit import closest_lambda, fit_lambda
from core.game.library import load_game
from core.game.nfg import parse_nfg
from core.solve.qre import trace_branch
from core.tables.analysis.catalogue import analyse
from core.tables.analysis.printed import is_published, published_table
from tests import games
from tests.core.fitting.test_fitting import playing
from tests.games import HORSE

SERIES = json.loads((RESOURCES / "published/series/selten-chmura.json").read_bytes())["games"]
GAMES = [parse_nfg(each["game"], "") for each in SERIES]


def logit_play(game, lam):
    row, column = game.payoff_table.reshape(2, 2, 2)

    def gap(play):
        gains = (
            (row[0] - row[1]) @ [play[1], 1 - play[1]],
            [play[0], 1 - play[0]] @ column @ [1, -1],
        )
        return play - 1 / (1 + np.exp(-lam * np.array(gains)))

    return fsolve(gap, [0.2, 0.6])


def test_the_twelve_games_against_a_plain_calculation():
    def error(lam):
        pairs = zip(GAMES, SERIES, strict=True)
        return np.mean([2 * np.sum((logit_play(g, lam) - s["observed"]) ** 2) for g, s in pairs])

    rows = published_table(GAMES[3], "distances", None).table.rows
    nash, noisy, balance = (row[1] for row in rows)
    assert noisy == pytest.approx(minimize_scalar(error, bounds=(0.5, 2)).fun, rel=1e-6)
    assert nash > 5 * max(noisy, balance)
    assert not is_published(HORSE, "distances")
    assert not is_published(GAMES[0].with_payoff(0, 0, 11), "distances")


def test_groups_that_play_a_quantal_response_are_at_no_distance_from_it():
    up, left = logit_play(GAMES[0], 0.8)
    experiment = playing(GAMES[0], np.array([up, 1 - up, left, 1 - left])).experiment
    table = analyse(Request(experiment, "distances")).table
    assert [row[2] for row in table.rows] == [0, 6, 0]
    assert table.rows[1][1] < 1e-9
    assert table.rows[0][1] == pytest.approx(2 * (up - 1 / 11) ** 2 + 2 * (left - 10 / 11) ** 2)


def distances(write, game, lines, header="group,period,subject,role,infoset,choice"):
    experiment = load_experiment([write("\n".join([header, *lines]))], game)
    table = analyse(Request(experiment, "distances")).table
    return {row[0]: row[1] for row in table.rows}, " ".join(table.notes)


@pytest.mark.parametrize("actions", list(permutations(("rock", "paper", "scissors"))))
def test_every_action_counts_and_no_lambda_is_fitted_where_all_fit_alike(write, actions):
    choices = ["rock"] * 4 + ["paper"]
    lines = [f"1,{t},{role},{role},1,{own}" for t, own in enumerate(choices, 1) for role in (1, 2)]
    found, notes = distances(write, games.game(games.rock_paper_scissors(actions)), lines)
    expected = 2 * np.sum((np.array([0.8, 0.2, 0]) - 1 / 3) ** 2)
    assert found == pytest.approx({"Nash": expected, "Quantal response": expected})
    assert "every lambda fits alike" in notes
    assert "fitted by" not in notes


@pytest.mark.parametrize("later", ["Take", "Pass"])
def test_any_equilibrium_is_at_no_distance_whatever_it_plans_off_the_path(write, later):
    plan = {1: "Take", 2: later}
    lines = [f"1,1,{role},{role},{at},{own}" for role in (1, 2) for at, own in plan.items()]
    found, _ = distances(write, load_game("centipede"), lines)
    assert found["Nash"] == pytest.approx(0, abs=1e-12)
    assert found["Quantal response"] > 0.01


def test_without_roles_nash_is_the_symmetric_equilibrium(write):
    # It plays a with 1/4. The other two equilibria need roles.
    paid = {("a", "a"): (0, 0), ("a", "b"): (1, 3), ("b", "a"): (3, 1), ("b", "b"): (0, 0)}
    game = games.game(games.simultaneous_text("ab", paid.get))
    found, notes = distances(write, game, ["1,1,x,a", "1,1,y,a"], "group,period,subject,choice")
    assert found["Nash"] == pytest.approx(2 * 0.75**2)
    assert "symmetric equilibrium" in notes


def test_an_incomplete_list_of_equilibria_is_said_to_be(write):
    game = games.game(
        games.simultaneous_text("abcd", lambda all_: [all_.count(o) for o in all_], 4)
    )
    found, notes = distances(write, game, [f"1,1,{role},{role},1,a" for role in range(1, 5)])
    assert found["Nash"] == 0
    assert "A nearer equilibrium may therefore exist" in notes


def test_a_ruinous_action_does_not_move_the_fitted_lambda():
    text = 'NFG 1 R "" { "R" "C" } { { "C" "D" "X" } { "C" "D" } } 3 3 4 0 -1e12 0 0 4 1 1 -1e12 1'
    branch, defect = trace_branch(parse_nfg(text, "")), 1 / (1 + np.exp(-0.7))
    observed = np.array([[1 - defect, defect, 0, 1 - defect, defect]])
    assert closest_lambda([branch], observed) == pytest.approx(0.7, rel=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_no_lambda_is_fitted_where_uniform_play_is_an_equilibrium(seed):
    random = np.random.default_rng(seed)
    own = random.integers(1, 999, 3 + seed % 3) / 100
    actions = "abcde"[: len(own)]

    def payoff(pair):
        gap = actions.index(pair[0]) - actions.index(pair[1])
        return own[gap], own[-gap]

    game = games.game(games.simultaneous_text(actions, payoff))
    branch, observed = trace_branch(game), games.random_profile(game, seed, 0)[None]
    assert np.isnan(closest_lambda([branch], observed))
    assert np.isnan(fit_lambda(branch, 100 * observed).estimate)


@pytest.mark.parametrize(
    ("counts", "choice", "share"), [(None, "Cat: Out", 1 - 0.079), ("In", "Cat: In", 0.079)]
)
def test_published_means_take_the_open_games_names_and_counted_action(counts, choice, share):
    text = SERIES[0]["game"].replace("Row", "Cat").replace("Up", "In").replace("Down", "Out")
    table = published_table(parse_nfg(text, ""), "theories", None, counts=counts).table
    assert table.columns[1:] == (choice, "Column: Right")
    assert table.rows[0][1:] == pytest.approx((share, 1 - 0.69))
