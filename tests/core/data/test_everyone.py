"""Everyone against everyone, checked against a list of all the matches."""

import random
from itertools import product
from math import log

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.analysis.measures import outcomes_by_period
from core.analysis.msd import Scoring
from core.analysis.play_shares import SHARES, play_shares
from core.analysis.replay import replay
from core.data.loading import load_experiment
from core.data.matches import matches_of
from core.fitting.losses import LogLoss
from core.fitting.models import make_model
from core.game.library import load_game
from core.rules.registry import RULES
from core.solve.strategies import has_perfect_recall
from tests import games
from tests.experiments import as_csv

PERIODS = 4


def symmetric(seed, players):
    pick, table = random.Random(seed), {}

    def payoff(choices):
        keys = ((own, *sorted(choices)) for own in choices)
        return [table.setdefault(key, pick.randint(-3, 4)) for key in keys]

    return games.game(games.simultaneous_text("abc"[: 2 + seed % 2], payoff, players))


def is_playable(tree):
    has_players = len(tree.players) > 1 and all(tree.player_infosets)
    return has_players and len(tree.nodes) < 30 and has_perfect_recall(tree)


TREES = [tree for tree in map(games.random_game, range(150)) if is_playable(tree)][:8]
TREES += [games.HORSE, games.game(games.POKER), load_game("centipede")]
CASES = [
    *((tree, "roles") for tree in TREES),
    *((tree, "every role") for tree in TREES if len(tree.players) == 2),
    (games.HORSE, "every role"),
    *((symmetric(seed, players), "no roles") for seed in range(3) for players in (2, 3)),
]


class Crowd:
    """Random choices, with an absence and a bot. `periods` has a profile by (subject, player)."""

    def __init__(self, tree, design, write):
        self.tree, self.design, self.one_role = tree, design, design == "no roles"
        pick, players, rows = random.Random(len(tree.nodes)), range(len(tree.players)), []
        self.members = {
            "roles": [(f"{p}-{n}", p) for p in players for n in range(2 + p % 2)],
            "every role": [(f"s{n}", p) for p in players for n in range(4)],
            "no roles": [(f"s{n}", 0) for n in range(5)],
        }[design]
        self.bot, away, self.periods = self.members[1][0], self.members[0][0], []
        for period in range(PERIODS):
            self.periods.append({})
            for name, player in (m for m in self.members if (m[0], period) != (away, 1)):
                own = self.periods[-1][name, player] = np.zeros(tree.action_count)
                for index in tree.player_infosets[player]:
                    names, at = tree.infosets[index].names, tree.rows[index]
                    if len(at) == 2 and pick.random() < 0.3:
                        own[at], choice = (0.75, 0.25), "25%"
                    else:
                        own[at[names.index(choice := pick.choice(names))]] = 1
                    role, who = "" if self.one_role else player + 1, ("", "bot")[name == self.bot]
                    rows.append((period, name, role, tree.infosets[index].number, choice, who))
        text = as_csv(
            [(*r, "everyone") for r in rows], "period,subject,role,infoset,choice,who,match"
        )
        self.experiment = load_experiment([write(text)], tree)
        (self.group,) = self.experiment.groups

    def matches(self, play, me, distinct=False):
        """Every profile that `me` is in. Others may fill two seats, unless `distinct`."""
        seats = [
            [me] if p == me[1] else [m for m in play if m[0] != me[0] and m[1] in self.roles(p)]
            for p in range(len(self.tree.players))
        ]
        width = len(self.tree.rows[0])
        return [
            np.concatenate([play[m][:width] for m in met])
            if self.one_role
            else sum(play[m] for m in met)
            for met in product(*seats)
            if not distinct or len({name for name, _ in met}) == len(met)
        ]

    def roles(self, player):
        return [0] if self.one_role else [player]

    def people(self, play):
        return [member for member in play if member[0] != self.bot]

    def learned(self, rule, imposed, propensity=5):
        """Each period's play under equation 4, from a uniform start."""
        tree, lowest = self.tree, np.minimum(self.tree.payoff_table.min(axis=1), 0)
        mine = {m: np.equal(tree.row_player, m[1]) for m in self.members}
        totals, paths = {m: propensity * tree.uniform() for m in self.members}, []
        for observed in self.periods:
            paths.append({m: tree.shares(totals[m]) * mine[m] for m in observed})
            play = observed if imposed else paths[-1]
            for me in play:
                values = np.mean([games.ex_ante(tree, p) for p in self.matches(play, me)], axis=0)
                weight = play[me] if rule == "reinforcement" else mine[me]
                totals[me] = totals[me] + weight * (values - lowest[me[1]])
        return paths


@pytest.fixture(params=CASES, ids=[f"{at} {design}" for at, (_, design) in enumerate(CASES)])
def crowd(request, write):
    return Crowd(*request.param, write)


def test_outcomes_are_the_mean_of_all_matches(crowd):
    tree, expected = crowd.tree, []
    for play in crowd.periods:
        met = [crowd.matches(play, me, distinct=True) for me in crowd.people(play)]
        own = [
            np.mean([[games.reach(tree, p, z) for z in tree.leaves] for p in ps], 0) for ps in met
        ]
        expected.append(np.mean(own, axis=0))
    found = outcomes_by_period(crowd.experiment, crowd.group)
    if crowd.one_role:  # who sat where is evened out
        kinds = [sorted(tree.row_names[row] for row in tree.rows_to(z)) for z in tree.leaves]
        alike = np.array([[a == b for a in kinds] for b in kinds])
        expected = expected @ alike / alike.sum(axis=0)
    assert_allclose(found, expected, atol=1e-12)


@pytest.mark.parametrize("rule", ["reinforcement", "payoff-matching"])
def test_a_replay_learns_from_the_simulated_play_of_all_others(crowd, rule):
    paths, scoring = crowd.learned(rule, imposed=False), Scoring("uniform", block=1)
    fits = replay(crowd.experiment, [crowd.group], RULES[rule]({"propensity": 5}), scoring, 0)
    expected = [crowd.tree.shares(sum(play[m] for m in crowd.people(play))) for play in paths]
    assert_allclose(fits[crowd.group].means, expected, atol=1e-12)


def test_the_likelihood_learns_from_the_choices_of_all_others_and_scores_no_bot(crowd):
    model = make_model("reinforcement", crowd.tree, {})
    loss = LogLoss(model, crowd.experiment, [crowd.group], Scoring("uniform"), False)
    point = np.array([[0.3], [0.4]])
    propensity, noise = loss.values(point)[:, 0]
    expected, uniform = 0.0, crowd.tree.uniform()
    paths = crowd.learned("reinforcement", imposed=True, propensity=propensity)
    for observed, predicted in zip(crowd.periods[1:], paths[1:], strict=True):
        for me in crowd.people(observed):
            mixed = (1 - noise) * predicted[me] + noise * uniform
            expected -= sum(share * log(p) for share, p in zip(observed[me], mixed, strict=True))
    assert loss(point)[0, 0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("tree", "design"), [(games.HORSE, "roles"), (symmetric(1, 2), "every role"), *CASES[-6:]]
)
def test_the_share_in_equilibrium_is_of_the_matches_and_not_of_the_means(tree, design, write):
    crowd, shares = Crowd(tree, design, write), []

    def is_nash(profile):
        values, paid = games.ex_ante(tree, profile), games.worth(tree, profile)
        return all(values <= paid[list(tree.row_player)] + 1e-9)

    for play in crowd.periods:
        for me in crowd.people(play):
            shares.append(np.mean(list(map(is_nash, crowd.matches(play, me, distinct=True)))))
    found, _ = play_shares(crowd.experiment, [crowd.group])
    assert found[0, SHARES.index("equilibrium")] == pytest.approx(np.mean(shares))


def test_nobody_meets_themselves(write):
    rows = [(1, name, "Help" if name == "a" else "Stay") for name in "abcd"]
    tree = games.game(games.VOLUNTEERS)
    (group,) = load_experiment([write(as_csv(rows, "period,subject,choice"))], tree).groups
    helping = matches_of(tree, group, True).profiles[1::2].T
    assert_allclose(helping, [[1, 0, 0], *[[0, 1 / 3, 1 / 3]] * 3])


def test_groups_that_are_replayed_together_do_not_meet(write):
    pick, header = random.Random(0), "group,period,subject,role,choice"
    rows = [
        (group, period, subject, subject % 3 + 1, pick.choice("LR"))
        for group, size in ((1, 7), (2, 10))
        for period in range(4 + group)
        for subject in range(size)
    ]
    data = load_experiment([write(as_csv(rows, header))], games.HORSE)
    for rule in (RULES["ewa"](), RULES["stochastic-reinforcement"]()):
        asked = rule, Scoring(block=1, runs=5), 0
        both = replay(data, data.groups, *asked)
        for group in data.groups:
            assert_allclose(both[group].means, replay(data, [group], *asked)[group].means)


def test_a_period_that_lacks_a_role_has_no_outcome(write):
    rows = [(t, s, s % 3 + 1, "R") for t in (1, 2) for s in range(6) if (t, s % 3) != (2, 0)]
    data = load_experiment([write(as_csv(rows, "period,subject,role,choice"))], games.HORSE)
    first, second = outcomes_by_period(data, data.groups[0])
    assert first @ games.HORSE.payoff_table.T == pytest.approx([1, 1, 1])
    assert np.isnan(second).all()
