"""The command `simulate`."""

import argparse
from dataclasses import replace

from core.commands.options import (
    SEED,
    add_rule_parameters,
    add_setting,
    add_start,
    game_and_counted,
    start_profile,
    values_of,
)
from core.errors import InputError, quoted
from core.game.numbers import parse_number
from core.rules.registry import KIND_RULES, RULES, make_rules, parse_settings
from core.scenario.scenario import Scenario
from core.settings import setting_of
from core.simulate.mixed_population import MAX_OTHERS, ByKind, Learners
from core.simulate.paths import engine_for
from core.simulate.population import MAX_SLOTS, Population
from core.tables.paths import kind_path_table, mean_path_table
from core.tables.table import Table

PERIODS = setting_of(Scenario, "periods")
RUNS = replace(setting_of(Scenario, "runs"), default=1)
SPREAD = replace(setting_of(Population, "spread"), default=0.0)
_POPULATION = (setting_of(Population, "subjects"), setting_of(Population, "matching"), SPREAD)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rule", required=True, help=", ".join(RULES))
    add_rule_parameters(parser, "+", "step=0.02")
    parser.add_argument(
        "--others",
        action="append",
        default=[],
        metavar="RULE=COUNT[,NAME=VALUE...]",
        help="so many subjects of each role follow that rule, with its own parameters. With "
        "player=N, only in that role. Those of fixed-play keep their start. It can be "
        "given several times.",
    )
    add_start(parser)
    for setting in (PERIODS, *_POPULATION, RUNS, SEED):
        add_setting(parser, setting)


def run(options: argparse.Namespace) -> Table:
    periods, runs, seed = values_of(options, (PERIODS, RUNS, SEED)).values()
    people = values_of(options, _POPULATION)
    game, counted = game_and_counted(options)
    others = tuple(_learners(text, len(game.players)) for text in options.others)
    if len(others) > MAX_OTHERS:
        raise InputError(f"others: there are more than {MAX_OTHERS}.")
    start = tuple(start_profile(options, game, counted))
    population = Population(start, "spread", **people, others=others)
    (rule,) = make_rules([options.rule], dict(options.set))
    engine = engine_for(game, rule, population, seed, runs)
    if not isinstance(engine.rule, ByKind):
        return mean_path_table(game, engine, periods)
    names = [f"{kind + 1} {own.name}" for kind, own in engine.rule.rules.items()]
    return kind_path_table(game, engine, periods, names)


def _learners(text: str, players: int) -> Learners:
    pairs = [[word.strip() for word in part.split("=")] for part in text.split(",")]
    if any(len(pair) != 2 for pair in pairs) or len({name for name, _ in pairs}) < len(pairs):
        raise InputError(f"others: {quoted(text)} is not like impulse-response=2,step=0.05.")
    (name, count), typed = pairs[0], dict(pairs[1:])
    player = _whole(typed.pop("player"), players, "player") - 1 if "player" in typed else None
    settings = parse_settings([name], typed, KIND_RULES)
    count_of = _whole(count, MAX_SLOTS, name)
    return Learners(name, count_of, tuple(sorted(settings.items())), player)


def _whole(text: str, most: int, name: str) -> int:
    number = parse_number(text, f"others: {name}")
    if number.denominator != 1 or not 1 <= number <= most:
        raise InputError(f"others: {name}: {text} is not a whole number from 1 to {most:,}.")
    return int(number)
