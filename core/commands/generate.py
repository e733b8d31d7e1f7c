"""The command `generate`."""

import argparse
from typing import get_args

from core.commands.options import add_settings, chosen_game
from core.commands.tables import Rows, check_range
from core.data.generate import MAX_GROUPS, MAX_PLAYS, Design, generate, usual_plays
from core.data.generated_rows import generated_columns, generated_rows
from core.game.numbers import find_counted
from core.rules.registry import RULES, make_rules
from core.simulate.engine import MAX_PERIODS
from core.simulate.population import MAX_SUBJECTS, MatchingName
from core.simulate.randomness import MAX_SEED

_NUMBERS = {  # each with its default, its range and its meaning
    "groups": (Design.groups, 1, MAX_GROUPS, "independent groups"),
    "subjects": (Design.subjects, 1, MAX_SUBJECTS, "in each role of a group"),
    "periods": (Design.periods, 1, MAX_PERIODS, "in each group"),
    "spread": (Design.spread, 0, 1, "the weight of a random strategy in each subject's start"),
    "noise": (Design.noise, 0, 1, "the share of plays that are picked at random"),
    "seed": (0, 0, MAX_SEED, "for all that is random"),
}


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--rule", required=True, help=", ".join(RULES))
    add_settings(parser, "+", "step=0.02")
    for name, (default, _, _, meaning) in _NUMBERS.items():
        kind, shown = (int, "N") if isinstance(default, int) else (float, "W")
        meaning += " (default: %(default)s)"
        add(f"--{name}", type=kind, default=default, metavar=shown, help=meaning)
    add("--matching", choices=get_args(MatchingName), default=Design.matching)
    plays = f"a period (default: {Design.plays}, or 1 where a move has more than two actions)"
    add("--plays", type=int, metavar="N", help=plays)
    only = "one play a period, with a row only for each move that was made"
    add("--as-played", action="store_true", help=only)


def run(options: argparse.Namespace) -> Rows:
    numbers = {name: getattr(options, name) for name in _NUMBERS}
    for name, (_, low, high, _) in _NUMBERS.items():
        check_range(name, numbers[name], low, high)
    game, seed = chosen_game(options), numbers.pop("seed")
    counts = find_counted(game, options.counts)
    usual = 1 if options.as_played else usual_plays(game)
    plays = usual if options.plays is None else options.plays
    check_range("plays", plays, 1, MAX_PLAYS)
    (rule,) = make_rules([options.rule], dict(options.set))
    settings = tuple(rule.settings.items())
    numbers |= {"matching": options.matching, "plays": plays, "as_played": options.as_played}
    design = Design(rule.name, settings, **numbers)
    experiment = generate(game, design, seed)
    rows = generated_rows(experiment, plays, counts)
    return Rows(generated_columns(experiment), rows, experiment.notes)
