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
from core.rules.registry import RULES, make_rules
from core.scenario.scenario import Scenario
from core.settings import setting_of
from core.simulate.paths import engine_for
from core.simulate.population import Population
from core.tables.paths import mean_path_table
from core.tables.table import Table

PERIODS = setting_of(Scenario, "periods")
RUNS = replace(setting_of(Scenario, "runs"), default=1)
SPREAD = replace(setting_of(Population, "spread"), default=0.0)
_POPULATION = (setting_of(Population, "subjects"), setting_of(Population, "matching"), SPREAD)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rule", required=True, help=", ".join(RULES))
    add_rule_parameters(parser, "+", "step=0.02")
    add_start(parser)
    for setting in (PERIODS, *_POPULATION, RUNS, SEED):
        add_setting(parser, setting)


def run(options: argparse.Namespace) -> Table:
    periods, runs, seed = values_of(options, (PERIODS, RUNS, SEED)).values()
    people = values_of(options, _POPULATION)
    game, counted = game_and_counted(options)
    population = Population(tuple(start_profile(options, game, counted)), "spread", **people)
    (rule,) = make_rules([options.rule], dict(options.set))
    return mean_path_table(game, engine_for(game, rule, population, seed, runs), periods)
