"""Sequential play with a row only for each move made, against plain walks of the tree."""

import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from core.analysis.group_batch import in_batches
from core.analysis.measures import mean_outcomes
from core.analysis.request import Request
from core.data.generate import Design, generate
from core.data.loading import load_experiment
from core.errors import InputError
from core.fitting.ranking import rank_models
from core.fitting.study import Study
from core.game.library import load_game
from core.jobs import last
from core.rules.registry import RULES
from core.tables.analysis.catalogue import analyse
from core.tables.generated import generated_table
from tests import games
from tests.experiments import as_csv

TRUST, CENTIPEDE = load_game("trust"), load_game("centipede")
TALK = games.game("""EFG 2 R "Talk" { "Sender" "Receiver" }
c "" 1 "" { "rain" 1/2 "sun" 1/2 } 0
p "" 1 1 "rain" { "wet" "dry" } 0
p "" 2 1 "wet" { "coat" "hat" } 0
t "" 1 "" { 3 3 } t "" 2 "" { 0 0 }
p "" 2 2 "dry" { "coat" "hat" } 0
t "" 1 t "" 2
p "" 1 2 "sun" { "wet" "dry" } 0
p "" 2 1 0 t "" 2 t "" 3 "" { 1 1 }
p "" 2 2 0 t "" 2 t "" 3
""")
CALLED = games.game("""EFG 2 R "Chance may call on B" { "A" "B" }
p "" 1 1 "" { "go" } 0
c "" 1 "" { "quiet" 1/2 "call" 1/2 } 0
t "" 1 "" { 1 1 }
p "" 2 1 "" { "x" "y" } 0
t "" 2 "" { 2 0 } t "" 3 "" { 0 2 }
""")
HEADER = "period,match,subject,role,infoset,choice"


@pytest.fixture
def load(write):
    def load(tree, rows, header=HEADER):
        return load_experiment([write(as_csv(rows, header))], tree)

    return load


def table(experiment, name):
    return {row[0]: row[1:] for row in analyse(Request(experiment, name, "all")).table.rows}


def outcomes(experiment):
    return mean_outcomes(experiment, experiment.groups[0]).tolist()


def predictions(experiment, rule, imposed=True, initial="uniform", **settings):
    (batch,) = in_batches(experiment, experiment.groups, initial)
    engine = batch.engine(RULES[rule](settings), 1, 0, distinct_draws=0)
    stretches = engine.run(batch.periods, imposed=batch.choices if imposed else None)
    return np.concatenate([stretch.play[..., 0] for stretch in stretches])


def walk(tree, pick):
    """One play: its leaf, the action at each set on its way, and chance's moves."""
    node, moves, luck = 0, {}, []
    while children := tree.nodes[node].children:
        index = tree.nodes[node].infoset
        if index is None:
            weights = [move.probability for move in tree.nodes[node].chance]
            (at,) = pick.choices(range(len(children)), weights)
            luck.append(tree.move_names(node)[at])
        else:
            at = moves.setdefault(index, pick.randrange(len(children)))
        node = children[at]
    return tree.leaves.index(node), moves, "+".join(luck)


def played(tree, seed, periods=25, matches=4):
    pick, rows, plays = random.Random(seed), [], []
    for period in range(1, periods + 1):
        seats = [pick.sample(range(matches), matches) for _ in tree.players]
        for match in range(matches):
            plays.append(play := walk(tree, pick))
            for index, at in play[1].items():
                own = tree.infosets[index]
                subject = f"{own.player}-{seats[own.player][match]}"
                row = (period, match, subject, own.player + 1, own.number, own.names[at], play[2])
                rows.append(row)
    pick.shuffle(rows)
    return rows, plays


@pytest.mark.parametrize("seed", range(40))
def test_random_trees_give_back_the_counted_outcomes(load, seed):
    tree = games.random_game(seed)
    rows, plays = played(tree, seed)
    counted = Counter(leaf for leaf, _, _ in plays)
    expected = [counted[leaf] / len(plays) for leaf in range(len(tree.leaves))]
    experiment = load(tree, rows, f"{HEADER},chance")
    assert [row[0] for row in table(experiment, "outcomes").values()] == pytest.approx(expected)
    assert not any("lack" in note for note in experiment.notes)


@pytest.mark.parametrize("seed", range(40))
def test_without_its_column_chance_is_what_the_moves_reveal(load, seed):
    tree = games.random_game(seed)
    rows, plays = played(tree, seed)
    alike = defaultdict(dict)  # the leaves that the same moves can lead to, and chance's odds
    for leaf, node in enumerate(tree.leaves):
        path = [(tree.nodes[above], at) for above, at in tree.path_to(node)]
        moves = frozenset((above.infoset, at) for above, at in path if not above.chance)
        alike[moves][leaf] = np.prod(
            [float(n.chance[at].probability) for n, at in path if n.chance]
        )
    expected = np.zeros(len(tree.leaves))
    for _, moves, _ in plays:
        odds = alike[frozenset(moves.items())]
        expected[list(odds)] += np.array([*odds.values()]) / sum(odds.values()) / len(plays)
    assert outcomes(load(tree, [row[:-1] for row in rows])) == pytest.approx(expected)


TRUSTING = [
    (1, 1, "a", 1, 1, "Refuse"),
    (2, 1, "a", 1, 1, "Trust"),
    (2, 1, "b", 2, 1, "Honour"),
    (3, 1, "a", 1, 1, "Refuse"),
    (4, 1, "a", 1, 1, "Trust"),
    (4, 1, "b", 2, 1, "Abuse"),
    (5, 1, "a", 1, 1, "Refuse"),
    (6, 1, "a", 1, 1, "Refuse"),
]


def test_an_early_end_counts_and_a_lost_row_does_not(load):
    experiment = load(TRUST, [*TRUSTING, (7, 1, "a", 1, 1, "Trust")])
    assert outcomes(experiment) == pytest.approx([4 / 6, 1 / 6, 1 / 6])
    assert "Rows read as the moves made for Trustee." in experiment.notes
    assert any(note.startswith("1 match lacks a move") for note in experiment.notes)
    shares = {kind: row[0] for kind, row in table(experiment, "shares").items()}
    assert shares["equilibrium"] == pytest.approx(4 / 6)  # the refusals
    assert shares["efficient"] == pytest.approx(2 / 6)


def test_a_forgone_payoff_uses_what_the_subject_has_met(load):
    """Trust is worth 2.5 against uniform play, 10 after Honour, and -5 against Abuse."""
    play = predictions(load(TRUST, TRUSTING), "payoff-matching", propensity=20)
    trust = 10 + np.cumsum([0, 2.5 + 5, 10 + 5, 10 + 5, -5 + 5, 2.5 + 5])
    refuse = 10 + 5 * np.arange(6)
    assert play[:, 1, 0] == pytest.approx(trust / (trust + refuse))
    # The trustee learns only in periods 2 and 4.
    assert play[:, 3, 0] == pytest.approx([1 / 2, 1 / 2, 25 / 45, 25 / 45, 40 / 70, 40 / 70])


def test_what_others_have_met_is_not_the_subjects(load):
    others = [
        (period, 2, *rest)
        for period in range(1, 7)
        for rest in (("c", 1, 1, "Trust"), ("d", 2, 1, "Abuse"))
    ]
    alone = predictions(load(TRUST, TRUSTING), "ewa")
    assert predictions(load(TRUST, TRUSTING + others), "ewa")[..., :1] == pytest.approx(alone)


def test_a_subject_remembers_across_roles(load):
    """As player 2 she met player 3's R. As player 1, ending the game at once, she counts on it."""
    tree = games.game("""EFG 2 R "" { "A" "B" "C" }
    p "" 1 1 "" { "out" "in" } 0 t "" 1 "" { 1 0 0 }
    p "" 2 1 "" { "on" } 0
    p "" 3 1 "" { "L" "R" } 0 t "" 2 "" { 0 0 0 } t "" 3 "" { 8 0 0 }""")
    rows = [(1, 1, "bo", 1, 1, "in"), (1, 1, "ann", 2, 1, "on"), (1, 1, "cy", 3, 1, "R")]
    experiment = load(tree, rows + [(period, 1, "ann", 1, 1, "out") for period in (2, 3)])
    assert experiment.groups[0].subjects == (("ann", "bo"), ("ann",), ("cy",))
    play = predictions(experiment, "payoff-matching", propensity=2)
    assert play[2, 1, 0] == pytest.approx((1 + 8) / (1 + 8 + 1 + 1))


def test_a_replay_takes_the_mean_of_the_role_for_a_partner_without_a_row(load):
    rows = [(1, m, s, 1, 1, "Trust") for m, s in ((1, "a"), (2, "e"), (3, "f"))]
    rows += [(1, 1, "b", 2, 1, "Honour"), (1, 2, "c", 2, 1, "Honour"), (1, 3, "d", 2, 1, "Abuse")]
    rows += [(period, 1, "a", 1, 1, "Refuse") for period in (2, 3)]
    play = predictions(load(TRUST, rows), "payoff-matching", False, "observed", propensity=10)
    honour = play[1, 2].mean()
    assert honour == pytest.approx((20 / 35 + 20 / 35 + 10 / 35) / 3)
    trust, refuse = 10 + 15 + (15 * honour), 5 + 5
    assert play[2, 1, 0] == pytest.approx(trust / (trust + refuse))
    assert play[2, 2:] == pytest.approx(play[1, 2:])


def test_the_sets_reached_reveal_chance_and_what_was_earned(load):
    rows = [(p, 1, "s", 1, "rain", "wet") for p in (1, 2)] + [(3, 1, "s", 1, "sun", "dry")]
    rows += [(p, 1, "r", 2, "wet", "coat") for p in (1, 2)] + [(3, 1, "r", 2, "dry", "hat")]
    experiment = load(TALK, rows)
    assert outcomes(experiment) == pytest.approx([2 / 3, 0, 0, 0, 0, 0, 0, 1 / 3])
    play = predictions(experiment, "stochastic-reinforcement", propensity=2)
    assert play[:, 0, 0] == pytest.approx([1 / 2, 4 / 5, 7 / 8])
    assert play[:, 2, 0] == pytest.approx([1 / 2] * 3)


def test_the_reading_is_decided_for_each_treatment_and_survives_a_lost_row(load):
    rows = [(t, p, 1, "a", 1, 1, "go") for t in ("moves", "plans") for p in range(1, 21)]
    rows += [("moves", p, 1, "b", 2, 1, "x") for p in range(1, 9)]
    rows += [("plans", p, 1, "b", 2, 1, "x") for p in range(1, 20)]
    experiment = load(CALLED, rows, f"treatment,{HEADER}")
    moves, plans = (mean_outcomes(experiment, group) for group in experiment.groups)
    assert moves == pytest.approx([12 / 20, 8 / 20, 0])
    assert plans == pytest.approx([0.5, 0.5, 0])
    assert 'Rows in "plans" read as whole strategies for B.' in experiment.notes


def test_a_lost_row_of_a_whole_strategy_reveals_nothing_of_chance(load):
    plan = [
        ("s", 1, "rain", "wet"),
        ("s", 1, "sun", "dry"),
        ("r", 2, "wet", "coat"),
        ("r", 2, "dry", "hat"),
    ]
    rows = [(period, 1, *row) for period in range(1, 21) for row in plan]
    experiment = load(TALK, rows[:-1])
    assert outcomes(experiment) == pytest.approx([0.5, 0, 0, 0, 0, 0, 0, 0.5])
    assert any(note.startswith("1 match lacks a move") for note in experiment.notes)


def test_a_play_that_can_pass_a_set_twice_is_not_generated_move_by_move():
    design = Design("reinforcement", plays=1, as_played=True)
    with pytest.raises(InputError, match="twice"):
        generate(load_game("absent-minded-driver"), design, 0)


def test_frequencies_keep_the_plays_that_ended_early(load):
    rows = [(1, 1, "a", 1, 1, 0), (2, 1, "a", 1, 1, 0.4), (2, 1, "b", 2, 1, 0.25)]
    experiment = load(TRUST, [*rows, (3, 1, "a", 1, 1, 0.5)])
    assert outcomes(experiment) == pytest.approx([1.6 / 2, 0.3 / 2, 0.1 / 2])


def test_direction_judges_plays_that_end_early(load):
    """Against uniform play Trust is best, and then again after Honour; -5 is met in period 4."""
    rows = table(load(TRUST, TRUSTING), "direction")
    assert rows["Truster"][3:] == (3, 1, 1)


@pytest.mark.parametrize(
    ("luck", "cause"),
    [(("fog", "fog"), "makes no moves"), (("rain", "sun"), "another row"), (("sun", ""), "follow")],
)
def test_a_wrong_record_of_chance_is_refused(load, luck, cause):
    rows = [(1, 1, "s", 1, "rain", "wet", luck[0]), (1, 1, "r", 2, "wet", "coat", luck[1])]
    with pytest.raises(InputError, match=rf"line \d, column .chance.*{cause}"):
        load(TALK, rows, f"{HEADER},chance")


@pytest.mark.parametrize("tree", [CENTIPEDE, TALK, CALLED], ids=lambda tree: tree.title)
def test_generated_moves_load_back_and_follow_the_rule(load, tree):
    """Fictitious play has pure best responses, so a prediction is the move itself."""
    design = Design("fictitious-play", groups=1, periods=30, plays=1, spread=0, as_played=True)
    made = generate(tree, design, 3)
    table = generated_table(made, 1, None)
    back = load(tree, table.cells, ",".join(table.columns))
    (group,) = back.groups
    assert np.array_equal(group.choices, made.groups[0].choices, equal_nan=True)
    assert np.isnan(group.choices).any()
    assert outcomes(back) == pytest.approx(outcomes(made))
    assert (predictions(back, "fictitious-play")[group.choices == 1] > 0).all()


def test_direction_ignores_a_constant_in_the_payoffs(load):
    richer = TRUST
    for leaf, (payoff, _) in enumerate(TRUST.leaf_payoffs):
        richer = richer.with_payoff(leaf, 0, payoff + 10**15)
    assert table(load(richer, TRUSTING), "direction") == table(load(TRUST, TRUSTING), "direction")


def test_a_ranking_scores_each_person_once_over_all_their_roles(load):
    rows = [
        (group, period, 1, "ab"[(period + role) % 2], role, 1, choice)
        for group in (1, 2)
        for period in range(1, 7)
        for role, choice in ((1, "Trust"), (2, "Honour"))
    ]
    ranking = last(rank_models(Study(load(TRUST, rows, f"group,{HEADER}"), "all"), ["uniform"]))
    assert sorted((s.name, s.choices) for s in ranking.subjects) == [("a", 4)] * 2 + [("b", 4)] * 2
