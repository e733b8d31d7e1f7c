"""A synthetic experiment whose subjects follow known rules, to plan a study or test a fit."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from core.arrays import Floats, Ints
from core.data.chance import chance_paths
from core.data.experiment import SYNTHETIC, ChanceMoves, Experiment, Group, numbered_subjects
from core.data.sheet import Column
from core.errors import InputError, listed
from core.game.action_sets import ActionSets
from core.game.tree import Game, as_tree
from core.game.values import evaluator
from core.jobs import checkpoint
from core.rules.registry import RULES
from core.settings import about
from core.simulate.as_played import AsPlayed
from core.simulate.crowds import Crowds
from core.simulate.engine import Engine, Periods
from core.simulate.matching import Recorded
from core.simulate.population import Population, Rematching, Spread, Subjects
from core.simulate.randomness import Purpose, draw_actions

MAX_GROUPS, MAX_PLAYS = 1000, 10_000
KIND = "kind"  # the factor that says which rule a subject of a mixture follows
_MOST_NUMBERS = 20_000_000


@dataclass(frozen=True)
class Design:
    rule: str
    settings: tuple[tuple[str, float], ...] = ()
    groups: Annotated[
        int, about("Groups", "Independent groups. A ranking holds whole groups out.", 1, MAX_GROUPS)
    ] = 18
    subjects: Subjects = 3
    periods: Periods = 50
    matching: Rematching = "strangers"
    plays: Annotated[
        int,
        about(
            "Plays a period", "Shared out among the actions. With 1, one is picked.", 1, MAX_PLAYS
        ),
    ] = 100
    spread: Spread = 0.5
    noise: Annotated[
        float, about("Noise", "The share of plays that are picked at random.", 0, 1)
    ] = 0.0
    as_played: bool = False  # only the moves made are recorded, and not whole strategies
    others: tuple[tuple[str, float], ...] = ()  # further rules, each with its share of the subjects

    @property
    def shares(self) -> dict[str, float]:
        return {self.rule: 1 - sum(share for _, share in self.others), **dict(self.others)}


def usual_plays(game: ActionSets) -> int:
    """Among more than two actions, a subject usually picks just one."""
    mixes = isinstance(game, Game) and all(len(rows) <= 2 for rows in game.rows)
    return Design.plays if mixes else 1


def generate(game: ActionSets, design: Design, seed: int) -> Experiment:
    """Each play is drawn from the rule's probabilities, and all learn from what was played."""
    periods, shares = design.periods, design.shares
    rules = [RULES[name](dict(design.settings)) for name in shares]
    start, has_crowds = tuple(game.uniform()), game.seats_a_role > 1
    people = Population(start, "spread", (), design.spread, design.subjects, design.matching)
    size = people.slots(game)
    if (numbers := periods * game.action_count * size * design.groups) > _MOST_NUMBERS:
        raise InputError(
            f"This design has {numbers:,} numbers, over the limit of {_MOST_NUMBERS:,}. "
            "Use fewer groups, subjects or periods."
        )
    if design.as_played and design.plays > 1:
        raise InputError("Moves are recorded as played only with one play a period.")
    tree = as_tree(game, "Recording moves as played") if design.as_played else None
    if tree and tree.is_absent_minded:
        raise InputError("Data has one row for a set, and here a play can pass one set twice.")
    seeds = [(seed, group) for group in range(design.groups)]
    seats, firsts = [], []
    for seeded in seeds:
        matching = people.matches(game, seeded)
        seats.append(
            (matching.members if isinstance(matching, Crowds) else matching).seats(range(periods))
        )
        firsts.append(people.starts(game, seeded))
        checkpoint()
    every_seat = np.concatenate([own + size * at for at, own in enumerate(seats)], axis=2)
    starts, random = np.concatenate(firsts, axis=1), np.random.default_rng([seed, Purpose.SAMPLE])
    choices, ends = np.full((periods, *starts.shape), np.nan), np.zeros_like(every_seat[:, 0])
    everyone = np.arange(every_seat[0].size).reshape(len(game.players), -1)
    as_played = AsPlayed(game, every_seat, choices, everyone, [0]) if design.as_played else None
    recorded = Recorded(every_seat)
    matching = Crowds(recorded, starts.shape[1]) if has_crowds else as_played or recorded
    # Every rule learns from what was played, and a subject plays what their own rule says.
    engines = [Engine(game, rule, starts, matching, distinct_draws=0) for rule in rules]
    kinds = _dealt_kinds(list(shares.values()), (len(game.players), starts.shape[1]), seed)
    states, uniform = [engine.first for engine in engines], game.uniform()[:, None]
    for period in range(periods):
        plays = [engine.play_at(at)[..., 0] for engine, at in zip(engines, states, strict=True)]
        play = (1 - design.noise) * kinds[list(game.row_player)].choose(plays)
        play += design.noise * uniform
        for rows in game.rows:
            mixtures = (play[rows] / play[rows].sum(axis=0)).T
            choices[period, rows] = random.multinomial(design.plays, mixtures).T / design.plays
        if tree and as_played:
            ends[period] = _play_out(tree, every_seat[period], choices[period], random)
            as_played.record(period, tree.payoff_table[:, ends[period]])
        for place, engine in enumerate(engines):
            states[place] = next(engine.run(period + 1, states[place], choices)).after
        checkpoint(period / periods)
    treatment, groups = f"{SYNTHETIC} {'mixture' if design.others else rules[0].title.lower()}", []
    by_set = kinds[[infoset.player for infoset in game.infosets]]
    records = np.broadcast_to(by_set, (periods, *by_set.shape))
    names = numbered_subjects(game, size)
    for number, first in enumerate(range(0, starts.shape[1], size), 1):
        own = slice((number - 1) * design.subjects, number * design.subjects)  # of the matches
        met, made = np.maximum(every_seat[..., own] - first, -1), choices[..., first : first + size]
        factors = records[..., first : first + size]
        group = Group(treatment, str(number), made, factors, met, ~np.isnan(made), names)
        groups.append(_with_paths(tree, group, ends[:, own]) if tree else group)
    made_by = f"the rule {rules[0].with_settings(rules[0].title)}"
    if design.others:
        parts = [f"{shares[rule.name]:.0%} {rule.with_settings(rule.title)}" for rule in rules]
        made_by = listed(parts, most=len(parts))
    note = (
        f"Made from seed {seed} by {made_by}, with {design.matching}, plays {design.plays}, "
        f"spread {design.spread:g} and noise {design.noise:g}. No people took part."
    )
    truth = {KIND: Column(list(shares), np.arange(len(shares)))} if design.others else {}
    return Experiment(game, "Synthetic experiment", tuple(groups), truth, (note,), has_crowds)


def _dealt_kinds(shares: list[float], shape: tuple[int, int], seed: int) -> Ints:
    """As near to the shares as whole subjects come, at random over all groups and roles."""
    count = shape[0] * shape[1]
    kinds = np.searchsorted(np.cumsum(shares[:-1]), (np.arange(count) + 0.5) / count)
    return np.random.default_rng([seed, Purpose.KIND]).permutation(kinds).reshape(shape)


def _play_out(game: Game, seats: Ints, choices: Floats, random: np.random.Generator) -> Ints:
    """Draws each match's leaf. Strikes out the choices off its path, and who made none."""
    cells = np.arange(game.action_count)[:, None], seats[list(game.row_player)]
    profiles = choices[cells]
    leaves = draw_actions(evaluator(game).outcomes(profiles), random.random(seats.shape[1:]))
    reached = np.zeros((len(game.infosets), seats.shape[1]), dtype=bool)
    for match, leaf in enumerate(leaves.argmax(axis=0).tolist()):
        sets = [game.nodes[node].infoset for node, _ in game.path_to(game.leaves[leaf])]
        reached[[index for index in sets if index is not None], match] = True
    choices[cells] = np.where(reached[list(game.row_infoset)], profiles, np.nan)
    for player, owned in enumerate(game.player_infosets):
        seats[player, ~reached[list(owned)].any(axis=0)] = -1
    ends: Ints = leaves.argmax(axis=0)
    return ends


def _with_paths(game: Game, group: Group, leaves: Ints) -> Group:
    paths = chance_paths(game)
    chance = ChanceMoves(tuple(paths), leaves) if any(paths) else None
    return replace(group, as_played=tuple(range(len(game.players))), chance=chance)
