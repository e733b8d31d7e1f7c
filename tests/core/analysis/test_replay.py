import random
from fractions import Fraction
from statistics import mean

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.analysis.comparison import Comparison, compare_groups, lowest
from core.analysis.marks import mark_equilibria
from core.analysis.msd import Scoring
from core.api import compare, simulate
from core.data.loading import load_experiment
from core.jobs import last
from core.rules.registry import PAPER_RULES
from tests import games
from tests.experiments import HEADER, as_csv, horse_msd, horse_rows
from tests.games import HORSE

ROWS = horse_rows()


def of_group(rows, treatment, group):
    return [row for row in rows if (row[0], str(row[1])) == (treatment, group)]


def compared(path, level=None, tree=HORSE, **scoring):
    experiment = load_experiment([path], tree)
    request = Comparison(
        experiment, experiment.treatments[0], level, (), Scoring(runs=5, **scoring), 0
    )
    return last(compare_groups(request))


@pytest.mark.parametrize("per", ["role", "subject"])
@pytest.mark.parametrize("over_blocks", ["mean", "sum"])
@pytest.mark.parametrize("absent", [0, 0.1])
def test_msd_against_the_papers_equations(write, per, over_blocks, absent):
    pick = random.Random(1)
    rows = [row for row in ROWS if pick.random() >= absent]
    table = compare(write(as_csv(rows)), per=per, over_blocks=over_blocks, block=7)
    assert len(table) == 4 * len(PAPER_RULES)
    for fit in table.itertuples():
        expected = horse_msd(
            of_group(rows, fit.treatment, fit.group), fit.rule, per, over_blocks, 7
        )
        assert fit.msd == pytest.approx(expected, rel=1e-10)
    assert any("lack a move" in note for note in table.attrs["notes"]) == bool(absent)


@pytest.mark.parametrize("initial", ["mean", "uniform"])
def test_other_starts(write, initial):
    for fit in compare(write(as_csv(ROWS)), rules=["reinforcement"], initial=initial).itertuples():
        firsts = [row for row in ROWS if row[0] == fit.treatment and row[2] == 1]

        def start(role, firsts=firsts):
            own = mean(Fraction(row[6], 100) for row in firsts if row[4] == role)
            return own if initial == "mean" else Fraction(1, 2)

        expected = horse_msd(of_group(ROWS, fit.treatment, fit.group), fit.rule, start=start)
        assert fit.msd == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("rule", PAPER_RULES)
def test_a_rule_fits_its_own_path_exactly_with_chance_and_several_sets(write, rule):
    poker = write(games.POKER, "poker.efg")
    path = simulate(rule, game=poker, start=[0.2, 0.7, 0.4], periods=40)[1::2]
    rows = [(r.period, r.player, r.player, r.infoset, r.probability) for r in path.itertuples()]
    table = compare(write(as_csv(rows, "period,subject,role,infoset,choice")), game=poker)
    msd = dict(zip(table.rule, table.msd, strict=True))
    assert msd[rule] == pytest.approx(0, abs=1e-20)
    assert max(msd.values()) > 1


def test_more_actions_count_half_their_sum(write):
    text = "period,subject,role,choice\n1,a,1,rock\n1,b,2,paper\n"
    rps = write(games.rock_paper_scissors(), "rps.efg")
    table = compare(write(text), game=rps, rules=["reinforcement"], initial="uniform")
    assert table.msd[0] == pytest.approx(100**2 * (4 / 9 + 1 / 9 + 1 / 9) / 2)


def test_a_symmetric_game_needs_no_roles(write):
    volunteers = write(games.VOLUNTEERS, "volunteers.efg")
    without = as_csv([(*r[:4], *r[5:]) for r in ROWS], HEADER.replace("role,", ""))
    # Per subject, it makes no difference in which seat of a symmetric game someone sits.
    with_roles = compare(write(as_csv(ROWS)), game=volunteers, per="subject")
    assert_allclose(compare(write(without), game=volunteers, per="subject").msd, with_roles.msd)
    assert not np.allclose(compare(write(without), game=volunteers).msd, with_roles.msd)


def test_a_stochastic_fit_depends_on_the_seed_and_not_on_the_other_groups(write):
    def last(rows, seed):
        table = compare(write(as_csv(rows)), rules=["stochastic-reinforcement"], runs=50, seed=seed)
        return table.msd.iloc[-1]

    assert last(ROWS, 1) == last(of_group(ROWS, "B", "2"), 1) != last(ROWS, 2)


def test_a_stochastic_fit_scores_each_runs_probabilities(write):
    # In period 2 player 2 plays 30/102 or 32/102; players 1 and 3 cannot move.
    rows = [
        ("A", 1, t, role, role, 1, c) for t in (1, 2) for role, c in ((1, 0), (2, 30), (3, 100))
    ]
    table = compare(write(as_csv(rows)), rules=["stochastic-reinforcement"], block=1, runs=20_000)
    expected = 0.7 * (3000 / 102 - 30) ** 2 + 0.3 * (3200 / 102 - 30) ** 2
    assert table.msd[0] == pytest.approx(expected / 6, rel=0.03)


def test_overlays_are_block_means_and_pool_by_group(write):
    result = compared(write(as_csv(ROWS)))
    rows = of_group(ROWS, "A", "1")
    last_block = mean(row[6] for row in rows if row[2] > 20 and row[4] == 2) / 100
    assert result.groups[0].observed[2, 3] == pytest.approx(last_block)
    assert result.groups[0].middles.tolist() == [5.5, 15.5, 22]
    assert_allclose(result.pooled.observed, np.mean([o.observed for o in result.groups], axis=0))
    matches = [[r[6] / 100 for r in rows if r[2] == 1 and r[5] == match] for match in (1, 2, 3)]
    assert result.groups[0].outcomes[0, 4] == pytest.approx(mean(p[0] * p[1] for p in matches))
    assert set(result.pooled.simulated) == set(PAPER_RULES)
    assert not result.stuck_at_start


def test_a_factor_changes_who_counts_and_not_who_plays(write):
    rows = [(*row, "first" if row[3] % 10 == 0 else "other") for row in ROWS]
    result = compared(write(as_csv(rows, HEADER + ",Desk")), ("desk", "first"))
    expected = horse_msd(
        of_group(rows, "A", "1"), "impulse-response", counted=lambda r: r[7] == "first"
    )
    assert result.msd[0, 0] == pytest.approx(expected)


def test_minima_include_ties_and_wait_for_a_complete_row():
    rows = np.array([[3, 1, 1 + 1e-13], [2, np.nan, 5]])
    assert lowest(rows).tolist() == [[False, True, True], [False, False, False]]


def test_the_horses_equilibria_on_each_scale():
    perfect, imperfect = last(mark_equilibria(HORSE)).sets
    assert (perfect.kind, imperfect.kind) == ("Perfect", "Imperfect")
    assert_allclose(np.array(perfect.spans["probabilities"])[:, 1::2], [[1, 1, 0], [1, 1, 0.25]])
    assert_allclose(imperfect.spans["payoffs"], [[3, 2, 2]] * 2)
    assert_allclose(perfect.spans["outcomes"], [[0, 0, 0, 0, 1]] * 2)
