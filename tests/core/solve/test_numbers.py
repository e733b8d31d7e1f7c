"""The theory of games of numbers, against closed forms and against their written-out tables."""

from itertools import product
from math import comb
from random import Random

import numpy as np
import pytest

from core import api
from core.errors import InputError
from core.game.formula.values import number_values
from core.game.library import load_game
from core.jobs import Cancelled, Task
from core.solve.equilibria import find_equilibria
from core.solve.levels import cognitive_hierarchy, find_levels
from core.solve.numbers.dominance import eliminate, possible_cases
from core.solve.numbers.equilibria import pure_equilibria, symmetric_equilibria
from core.solve.qre import trace_branch
from core.solve.regret import regret as table_regret
from core.tables.steps import steps_table
from core.teaching.steps.dominance import dominance_steps
from core.teaching.steps.methods import work_steps
from core.teaching.steps.step import StepsSettings
from tests.number_games import (
    PUBLIC_GOODS,
    WEAKEST_LINK,
    exact_numbers,
    exact_payoff,
    number_game,
    random_number_game,
    written_out,
)

VOLUNTEER = "(1 if own + others_sum > 0 else 0.2) - 0.2 * own"


def for_all(game, profiles):
    return np.tile(profiles, (game.player_count, 1))


def test_every_common_number_is_an_equilibrium_of_the_weakest_link():
    game = number_game(WEAKEST_LINK, 6)
    found = symmetric_equilibria(game)
    assert (found.profiles[:, :7] == np.eye(7)).all()
    # Any two numbers make one more, in which all five others pick the higher half of the time.
    higher = [own[own > 0][-1] for own in found.profiles[:, 7:].T]
    assert higher == pytest.approx([0.5 ** (1 / 5)] * comb(7, 2))
    assert not found.complete
    assert "searched" in found.note


def test_the_eleven_twenty_game_has_its_one_mixture():
    found = symmetric_equilibria(load_game("eleven-twenty"))
    assert found.profiles.T.tolist() == [
        pytest.approx([0] * 4 + [0.25, 0.25, 0.2, 0.15, 0.1, 0.05])
    ]
    assert found.complete


@pytest.mark.parametrize("players", [2, 3, 9, 500])
@pytest.mark.parametrize("statistic", ["others_sum", "others_max"])
def test_the_volunteers_dilemma(players, statistic):
    game = number_game(VOLUNTEER.replace("others_sum", statistic), players, 0, 1)
    found = symmetric_equilibria(game)
    assert found.profiles[1] == pytest.approx([1 - 0.25 ** (1 / (players - 1))])
    assert found.complete


def test_market_entry_fills_the_capacity_in_the_mean():
    game = number_game("1 + 2 * (8 - own - others_sum) if own == 1 else 1", 20, 0, 1)
    assert symmetric_equilibria(game).profiles[1] == pytest.approx([7 / 19])


def test_the_all_pay_auction_gets_a_mixture_that_no_bid_beats():
    game = load_game("all-pay-auction")
    bids, others = symmetric_equilibria(game).profiles[:, 0], game.player_count - 1
    prize, below = dict(game.parameters)["prize"], bids.cumsum() - bids
    wins = sum(
        comb(others, k) * bids**k * below ** (others - k) / (k + 1) for k in range(others + 1)
    )
    paid = prize * wins - game.numbers
    assert np.count_nonzero(bids) > 10
    assert paid[bids > 0] == pytest.approx(paid.max(), abs=1e-9)


def test_a_line_of_equilibria_is_never_called_complete():
    for players in (2, 3):
        assert not symmetric_equilibria(number_game("others_sum", players, 0, 1)).complete


def test_a_crowd_gets_no_mixture_that_holds_only_by_rounding():
    """In Bertrand's game a price that all but never wins seems to pay as much as any other."""
    game = number_game(
        "own / (tied + 1) * (own == others_min) + own * (own < others_min)", 80, 0, 3
    )
    assert symmetric_equilibria(game).profiles.T.tolist() == [[1, 0, 0, 0], [0, 1, 0, 0]]


@pytest.mark.parametrize("seed", range(15))
def test_equilibria_are_those_of_the_table(seed):
    game = random_number_game(Random(seed))
    table, found = written_out(game), symmetric_equilibria(game)
    stable = table_regret(table, for_all(game, np.eye(game.grid.count))) < 1e-9
    assert pure_equilibria(game).tolist() == np.flatnonzero(stable).tolist()
    assert table_regret(table, for_all(game, found.profiles)).max() < 1e-7
    mixtures = np.random.default_rng(seed).dirichlet(np.ones(game.grid.count), 3).T
    worth = number_values(game).conditional(mixtures)
    regret = worth.max(axis=0) - (mixtures * worth).sum(axis=0)
    assert regret == pytest.approx(table_regret(table, for_all(game, mixtures)))


@pytest.mark.parametrize("seed", range(12))
def test_a_complete_list_has_every_symmetric_equilibrium_of_the_table(seed):
    random = Random(seed)
    paid = (f"{random.randint(0, 999)}*(4*own+other=={cell})" for cell in range(16))
    game = number_game("+".join(paid), 2, 0, 3)
    found, table = symmetric_equilibria(game), find_equilibria(written_out(game))
    alike = [own.low[:4] for own in table.components if np.allclose(own.low[:4], own.low[4:])]
    assert found.complete
    assert sorted(found.profiles.T.round(7).tolist()) == sorted(np.round(alike, 7).tolist())


@pytest.mark.parametrize("seed", range(30))
def test_dominance_is_that_of_the_table(seed):
    game = random_number_game(Random(seed))
    struck = {step.struck for step in dominance_steps(written_out(game))}
    left = [at for at in range(game.grid.count) if (0, at) not in struck]
    assert eliminate(game).left.tolist() == left
    numbers = exact_numbers(game)
    for each in eliminate(game, weak=True).rounds:
        profiles = list(product([numbers[at] for at in each.left], repeat=game.player_count - 1))
        for worse, by in each.struck.items():
            gains = [
                sum(p * exact_payoff(game, numbers[at], others) for at, p in by.items())
                - exact_payoff(game, numbers[worse], others)
                for others in profiles
            ]
            assert max(gains) > 0
            assert min(gains) >= 0 if each.is_weak else min(gains) > 0


@pytest.mark.parametrize(
    "payoff", ["others_sum", "others_min + tied", "others_max + tied", "others_max"]
)
@pytest.mark.parametrize("left", [[0, 1, 6], [2, 3, 4], [1, 5], [3]])
def test_the_possible_cases_are_those_that_some_profile_brings(payoff, left):
    values = number_values(number_game(payoff, 6))
    met = values.statistic.cases_met(np.array(list(product(left, repeat=6))).T)[0]
    assert possible_cases(values, np.array(left)).tolist() == np.unique(met).tolist()


def words(solution):
    return " ".join(str(cell) for row in steps_table("", solution.steps).cells for cell in row)


def test_the_travellers_dilemma_unravels_weakly_one_claim_a_round():
    game = load_game("travellers-dilemma")
    solution = work_steps(game, StepsSettings())
    assert solution.title == "Iterated weak dominance"
    assert [len(step.left) for step in solution.steps] == [*range(game.grid.count, 0, -1), 1]
    strict = work_steps(game, StepsSettings("dominance"))
    assert "Not every mixture could be tried" in words(strict)


def test_the_guessing_game_unravels_strictly():
    solution = work_steps(load_game("guessing"), StepsSettings())
    assert solution.title == "Iterated strict dominance"
    assert solution.steps[-1].left == (0, 1)  # on whole numbers, 1 is a best reply to itself


def test_giving_nothing_is_dominant():
    solution = work_steps(number_game(PUBLIC_GOODS, 4, 0, 20), StepsSettings())
    assert "sum lies from 0 to 60. So 1 to 20 are strictly dominated" in words(solution)
    assert "20 > 19.4" in words(solution)
    assert "only Nash equilibrium, and pays each player 20." in words(solution)


@pytest.mark.parametrize("seed", range(10))
def test_quantal_response_and_levels_are_those_of_the_table(seed):
    game = random_number_game(Random(seed), most_players=3)
    table, branch, taus = written_out(game), trace_branch(game), np.array([0.5, 2.0])
    theirs = trace_branch(table)
    for lam in np.array([0.5, 3, 20]) / branch.payoff_range:
        assert np.tile(branch.at(lam), game.player_count) == pytest.approx(theirs.at(lam), abs=1e-6)
    zero = np.random.default_rng(seed).dirichlet(np.ones(game.grid.count))
    ours, theirs = (
        find_levels(game, 6, zero=zero),
        find_levels(table, 6, zero=np.tile(zero, game.player_count)),
    )
    assert for_all(game, ours.profiles) == pytest.approx(theirs.profiles)
    assert ours.cycle == theirs.cycle
    assert for_all(game, cognitive_hierarchy(game, taus)) == pytest.approx(
        cognitive_hierarchy(table, taus)
    )


def test_quantal_response_in_a_crowd_has_its_closed_form():
    game = number_game(PUBLIC_GOODS, 500, 0, 5)
    weights = np.exp(-0.6 * 0.7 * game.numbers)
    assert trace_branch(game).at(0.7) == pytest.approx(weights / weights.sum())


def test_a_large_game_is_refused_for_quantal_response_and_can_be_cancelled():
    game = number_game("own * others_sum", 100, 0, 200)
    with pytest.raises(InputError, match="Use fewer players or numbers"):
        trace_branch(game)
    for work in (symmetric_equilibria, eliminate, lambda game: find_levels(game, 9)):
        seen = []
        task = Task(lambda: (seen.append(1), setattr(task, "cancelled", len(seen) > 1)))  # noqa: B023
        with pytest.raises(Cancelled):
            task.run(lambda: work(game))  # noqa: B023


def picks(frame):
    return frame[frame.probability > 0].action.tolist()


def test_level_0_is_chosen():
    assert picks(api.levels(game="eleven-twenty", max=3, zero=20)) == ["20", "19", "18", "17"]
    assert picks(api.levels(game="eleven-twenty", max=1, start=[0] * 3 + [1] + [0] * 5)) == [
        "15",
        "14",
    ]
    assert picks(api.levels(game="weakest-link", max=1))[7:] == ["1"]
    assert picks(api.levels(game="eleven-twenty", zero=20, tau=0)) == ["20"]
    with pytest.raises(InputError, match="The nearest is 20"):
        api.levels(game="eleven-twenty", zero=21)


def test_an_uneven_level_0_is_not_taken_for_an_even_reply():
    game = number_game("others_sum", 2, 0, 1)
    levels = find_levels(game, 2, zero=np.array([0.9, 0.1]))
    assert levels.profiles[0].tolist() == [0.9, 0.5, 0.5]


def test_the_functions_solve_and_trace():
    assert picks(api.solve("perfect", game="weakest-link"))[:7] == list("1234567")
    assert picks(api.qre(float("inf"), game="public-goods")) == ["0"]


def test_in_the_weakest_link_only_neighbours_mix_perfectly():
    """Against trembles the payoff is strictly concave, so no two best replies lie apart."""
    for players in (2, 6):
        for own in symmetric_equilibria(number_game(WEAKEST_LINK, players, 1, 4)).components:
            assert own.perfect == ("yes" if np.ptp(np.flatnonzero(own.low)) < 2 else "no")


@pytest.mark.parametrize("name", ["eleven-twenty", "guessing", "all-pay-auction"])
def test_the_librarys_mixtures_are_judged(name):
    assert {own.perfect for own in symmetric_equilibria(load_game(name)).components} == {"yes"}


def test_with_two_players_perfection_is_that_of_the_written_out_table():
    random, seen = Random(5), set()
    for _ in range(40):
        cells = [f"{random.randrange(3)} * (3 * own + other == {at})" for at in range(9)]
        game = number_game(" + ".join(cells), 2, 0, 2)
        table, sets = number_values(game).table, find_equilibria(written_out(game)).components
        for own in symmetric_equilibria(game).components:
            both, worth = np.tile(own.low, 2), table @ own.low
            within = [s for s in sets if ((s.low - 1e-9 <= both) & (both <= s.high + 1e-9)).all()]
            assert own.perfect != "undecided"
            if len(within) == 1 and within[0].perfect != "partly":
                assert own.perfect == within[0].perfect
                is_strict = np.count_nonzero(worth > worth.max() - 1e-9) == 1
                seen.add((own.perfect, is_strict))
    assert {("yes", False), ("no", False)} <= seen
