"""A student who has only the printed sheet and the game's picture, and rounds as the sheet says.

No rule, engine or table of values of the program is used.
"""

import re
from collections import Counter
from fractions import Fraction
from itertools import accumulate, product

import numpy as np

from core.game.tree import Game
from core.teaching.homework.paper import Cells, Text
from tests import games


def number(text):
    return float(Fraction(text.replace("−", "-")))


def words_of(paper):
    return " ".join(block.text for block in paper.blocks if isinstance(block, Text))


def table_with(blocks, word):
    tables = (block for block in blocks if isinstance(block, Cells))
    return next((each for each in tables if any(word in text for text in each.rows[0])), None)


def by_mover(cells):
    """For each mover, a dict of columns."""
    head, *rows = cells.rows
    movers = {}
    for row in rows:
        own = movers[row[0]] = {} if row[0] else None
        if own is not None:
            last = own
        for title, text in zip(head[1:], row[1:], strict=True):
            last.setdefault(title, []).append(text)
    movers.pop("", None)
    return movers


def formula_of(sheet):
    """The printed payoff, as a function of a player's number and the list of the others'."""
    words = words_of(sheet)
    formula = re.search(r"Your payoff is (.*?) Here ", words)[1]
    given = {name: float(v) for name, v in re.findall(r"(\w+) is (-?\d+(?:\.\d+)?)", words)}

    def pays(own, others):
        extreme = max(others) if "others_max" in formula else min(others)
        names = {"own": own, "other": others[0], "players": len(others) + 1}
        names |= {"others_sum": sum(others), "others_min": extreme, "others_max": extreme}
        return eval(formula, {**given, **names, "tied": others.count(extreme)})

    return pays


class _Tree:
    def __init__(self, game, actions):
        self.game = game
        sets = {game.mover_name(at): at for at in range(len(game.infosets))}
        self.sets = {who: sets[who] for who in actions}
        self.rows = {
            who: [game.rows[at][game.infosets[at].names.index(name)] for name in actions[who]]
            for who, at in self.sets.items()
        }

    def _player(self, who):
        return self.game.infosets[self.sets[who]].player

    def _profile(self, play):
        profile = np.ones(self.game.action_count)
        for who, own in play.items():
            profile[self.rows[who]] = own
        return profile

    def values(self, who, play, kind):
        oracle = games.conditional if kind == "conditional" else games.ex_ante
        return oracle(self.game, self._profile(play))[self.rows[who]]

    def payoffs(self, who):
        return self.game.payoff_table[self._player(who)]

    def others(self, who, play):
        game, player = self.game, self._player(who)
        sets = [at for at, own in enumerate(game.infosets) if own.player != player]
        return self._profile(play)[[row for at in sets for row in game.rows[at]]], max(len(sets), 1)

    def maximin(self, who):
        game, player = self.game, self._player(who)

        def worst(plan, index=0):
            node = game.nodes[index]
            if not node.children:
                return game.payoff_table[player, game.leaves.index(index)]
            if node.infoset in plan:
                return worst(plan, node.children[plan[node.infoset]])
            return min(worst(plan, child) for child in node.children)

        own = game.player_infosets[player]
        plans = product(*(range(len(game.rows[at])) for at in own))
        return max(worst(dict(zip(own, plan, strict=True))) for plan in plans)

    def paid(self, who, drawn, luck):
        game, index, profile = self.game, 0, self._profile(drawn)
        chance = [at for at, node in enumerate(game.nodes) if node.chance]
        while (node := game.nodes[index]).children:
            if node.chance:
                position = _picked([m.probability for m in node.chance], luck[chance.index(index)])
            else:
                position = profile[game.rows[node.infoset]].argmax()
            index = node.children[position]
        return self.payoffs(who)[game.leaves.index(index)]


class _Numbers:
    def __init__(self, sheet, actions, decimals):
        self.decimals = decimals
        self.pays, self.numbers = formula_of(sheet), list(map(number, next(iter(actions.values()))))
        self.count = int(re.search(r"(\d+) players each", words_of(sheet))[1]) - 1
        self.plays = list(product(range(len(self.numbers)), repeat=self.count))
        self.table = np.array(
            [
                [self.pays(own, [self.numbers[at] for at in others]) for others in self.plays]
                for own in self.numbers
            ]
        )
        printed = table_with(sheet.blocks, "own = ")
        shown = {number(text) for row in printed.rows[1:] for text in row[printed.names :]}
        assert np.abs(self.table[..., None] - list(shown)).min(axis=-1).max() < 1e-3

    def values(self, who, play, kind):
        cases, which = np.unique(self.table.round(9), axis=1, return_inverse=True)
        chances = np.bincount(which.ravel(), play[who][np.array(self.plays)].prod(axis=1))
        return cases @ chances.round(self.decimals)

    def payoffs(self, who):
        return self.table

    def others(self, who, play):
        return play[who], 1

    def maximin(self, who):
        return self.table.min(axis=1).max()

    def paid(self, who, drawn, luck):
        picks = {name: self.numbers[own.argmax()] for name, own in drawn.items()}
        return self.pays(picks.pop(who), list(picks.values()))


def _picked(shares, draw):
    return next(at for at, end in enumerate(accumulate(shares)) if end > draw)


class Student:
    def __init__(self, sheet, game):
        words = words_of(sheet)
        self.title, listed = re.search(r"periods ([\w -]+) \((.*?)\)\.", words).groups()
        self.given = dict(part.split() for part in listed.split(", "))
        keep = re.search(r"Keep at least (\d+) decimals", words)
        self.decimals = int(keep[1]) if keep else 11
        self.places = int(re.search(r"answers to (\d+) decimals", words)[1])
        self.tie = 2.5 / 10**self.decimals
        boxes = next(each for each in sheet.blocks if isinstance(each, Cells) and each.to_fill)
        self.periods, asked = len(boxes.rows[0]) - 3, by_mover(boxes)
        self.actions = {who: own["Action"] for who, own in asked.items()}
        self.play = {who: np.array([*map(number, own["Period 1"])]) for who, own in asked.items()}
        start = table_with(sheet.blocks, "Probability")
        self.kept = {who: {} for who in asked}
        for who, own in by_mover(start).items() if start else ():
            own.pop("Action")
            self.kept[who] = {k: np.array([number(t) for t in v if t]) for k, v in own.items()}
        draws = table_with(sheet.blocks, "Draws")
        self.draws = [(row[0], [*map(number, row[2:])]) for row in draws.rows[1:]] if draws else []
        is_tree = isinstance(game, Game)
        self.game = (
            _Tree(game, self.actions) if is_tree else _Numbers(sheet, self.actions, self.decimals)
        )

    def answers(self):
        """Shape (actions, periods), in the order of the sheet."""
        rule, found = getattr(self, re.sub("[ -]", "_", self.title.lower())), []
        for period in range(self.periods):
            self.period = period
            self.play = {who: self.rounded(rule(who, own)) for who, own in self.play.items()}
            found.append(np.concatenate(list(self.play.values())))
        return np.array(found).T.round(self.places)

    def rounded(self, values):
        return np.round(values, self.decimals)

    def setting(self, name):
        return number(self.given[name])

    def values(self, who, kind="ex-ante"):
        return self.rounded(self.game.values(who, self.play, kind))

    def counted(self, who, values):
        return values - min(self.game.payoffs(who).min(), 0)

    def gain(self, who, title, amounts):
        total = self.kept[who][title] = self.rounded(self.kept[who][title] + amounts)
        return self.rounded(total / total.sum())

    def step(self, p, scores):
        best = np.flatnonzero(scores >= scores.max() - self.tie)[0]
        used = p > self.tie
        worst = np.flatnonzero(used & (scores <= scores[used].min() + self.tie))[0]
        unit = np.eye(len(p))
        return (unit[best] - unit[worst]) * (scores[best] - scores[worst] > self.tie)

    def logit(self, exponents):
        weights = self.rounded(np.exp(exponents - exponents.max()))
        return weights / weights.sum()

    def _impulse(self, who, p):
        return self.step(p, self.values(who, self.given["values"]))

    def impulse_response(self, who, p):
        return p + self.setting("step") * self._impulse(who, p)

    def reinforcement(self, who, p):
        return self.gain(who, "Propensities", p * self.counted(who, self.values(who)))

    def one_step_reinforcement(self, who, p):
        return p + self.setting("step") * self.step(p, self.reinforcement(who, p) - p)

    def mixed(self, who, p):
        both = self._impulse(who, p) + self.step(p, self.reinforcement(who, p) - p)
        return p + self.setting("step") * self.step(p, both)

    def payoff_matching(self, who, p):
        return self.gain(who, "Propensities", self.counted(who, self.values(who)))

    def stochastic_reinforcement(self, who, p):
        draws = [(name, own[self.period]) for name, own in self.draws]
        drawn = {
            name: np.eye(len(own))[_picked(own, dict(draws)[name])]
            for name, own in self.play.items()
        }
        paid = self.game.paid(who, drawn, [draw for _, draw in draws[len(drawn) :]])
        return self.gain(who, "Propensities", drawn[who] * self.counted(who, paid))

    def _attract(self, who, decay, gained, experience_decay):
        kept = self.kept[who]
        old, kept["Experience"] = kept["Experience"], experience_decay * kept["Experience"] + 1
        mean = (decay * old * kept["Attractions"] + gained) / kept["Experience"]
        kept["Attractions"] = self.rounded(mean)
        return kept["Attractions"]

    def fictitious_play(self, who, p):
        discount = self.setting("discount")
        means = self._attract(who, discount, self.values(who), discount)
        if temperature := self.setting("temperature"):
            return self.logit(means / temperature)
        best = means >= means.max() - self.tie
        return best / best.sum()

    def replicator(self, who, p):
        values, span = self.values(who), np.ptp(self.game.payoffs(who)) or 1
        return p * (1 + self.setting("rate") * (values - p @ values / p.sum()) / span)

    def ewa(self, who, p):
        phi, delta, rho, precision = map(self.setting, ("phi", "delta", "rho", "lambda"))
        gained = (delta + (1 - delta) * p) * self.counted(who, self.values(who))
        return self.logit(precision * self._attract(who, phi, gained, rho))

    def self_tuning_ewa(self, who, p):
        (others, sets), values = self.game.others(who, self.play), self.values(who)
        seen = self.kept[who].setdefault("seen", [])
        seen.append(others)
        phi = 1 - ((np.mean(seen, axis=0) - others) ** 2).sum() / sets / 2
        delta = values >= p @ values / p.sum() - self.tie
        gained = (delta + (1 - delta) * p) * self.counted(who, values)
        return self.logit(self.setting("lambda") * self._attract(who, phi, gained, phi))

    def impulse_matching(self, who, p):
        values = self.values(who)
        felt = values - np.maximum(self.game.maximin(who) - values, 0)
        return self.gain(who, "Impulse sums", np.maximum(felt[:, None] - felt, 0) @ p)

    def direction_learning(self, who, p):
        values, numbers = self.values(who, "conditional"), list(map(number, self.actions[who]))
        best = [x for x, v in zip(numbers, values, strict=True) if v >= values.max() - self.tie]
        rising, after = sorted(numbers), Counter()

        def carry(x, share, going):
            going *= x not in best
            after[x] += share * (1 - going)
            nearest = [to for to in best if abs(to - x) == min(abs(own - x) for own in best)]
            for to in nearest if going else ():
                beside = rising[rising.index(x) + (1 if to > x else -1)]
                carry(beside, share * going / len(nearest), self.setting("onward"))

        for x, share in zip(numbers, p, strict=True):
            carry(x, share, self.setting("moving"))
        return np.array([after[x] for x in numbers])


def _moved_numbers(sheet):
    words, pays = words_of(sheet), formula_of(sheet)
    low, high, step = map(
        number, re.search(r"from (\S+) to (\S+), in steps of (\S+),", words).groups()
    )
    grid = np.arange(low, high + step / 2, step)
    head, *rows = table_with(sheet.blocks, "Period 1").rows
    found = [[number(row[1]) for row in rows]]
    for _ in head[2:]:
        found.append([])
        for at, own in enumerate(found[-2]):
            paid = np.array([pays(x, found[-2][:at] + found[-2][at + 1 :]) for x in grid])
            best = min(grid[paid > paid.max() - 1e-9], key=lambda x, own=own: abs(x - own))
            found[-1].append(best if "all the way" in words else own + step * np.sign(best - own))
    return np.array(found[1:]).T


def check_against_key(sheet, working, game):
    """`working` is the key's paper for that sheet."""
    key = table_with(working.blocks, "Period 2")
    printed = np.array([[*map(number, row[key.names + 1 :])] for row in key.rows[1:]])
    if key.names == 1:
        np.testing.assert_allclose(_moved_numbers(sheet), printed)
    else:
        student = Student(sheet, game)
        np.testing.assert_allclose(student.answers(), printed, 0, 1.01 / 10**student.places)
