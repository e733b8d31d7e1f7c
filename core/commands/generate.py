"""The command `generate`."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from core.commands.options import (
    SEED,
    add_rule_parameters,
    add_setting,
    game_and_counted,
    values_of,
)
from core.data.generate import Design, generate, usual_plays
from core.errors import InputError
from core.game.numbers import parse_number
from core.rules.registry import RULES, parse_settings
from core.settings import setting_of
from core.tables.generated import generated_table
from core.tables.table import Table

_DESIGN = [
    setting_of(Design, name)
    for name in ("groups", "subjects", "periods", "matching", "spread", "noise")
]
_PLAYS = setting_of(Design, "plays")
_ROUNDING = 0.011  # so that three shares of 0.33 pass


def add_options(parser: argparse.ArgumentParser) -> None:
    several = "Several make a mixture, in equal shares or as in impulse-response=0.3."
    rules = f"{', '.join(RULES)}. {several}"
    parser.add_argument("--rule", action="extend", nargs="+", required=True, help=rules)
    add_rule_parameters(parser, "+", "step=0.02")
    for setting in (*_DESIGN, SEED):
        add_setting(parser, setting)
    usual = f"By default {_PLAYS.default}, or 1 for numbers and for more than two actions."
    add_setting(parser, replace(_PLAYS, default=None, meaning=f"{_PLAYS.meaning} {usual}"))
    only = "one play a period, with a row only for each move that was made"
    parser.add_argument("--as-played", action="store_true", help=only)


def run(options: argparse.Namespace) -> Table:
    values, seed = values_of(options, _DESIGN), SEED.check(options.seed)
    game, counted = game_and_counted(options)
    usual = 1 if options.as_played else usual_plays(game)
    plays = usual if options.plays is None else _PLAYS.check(options.plays)
    (rule, _), *others = shares = _shares(options.rule)
    settings = parse_settings([name for name, _ in shares], dict(options.set))
    values |= {"plays": plays, "as_played": options.as_played, "others": tuple(others)}
    design = Design(rule, tuple(settings.items()), **values)
    return generated_table(generate(game, design, seed), plays, counted)


def _shares(words: Sequence[str]) -> list[tuple[str, float]]:
    """Rules without a share divide what the others leave."""
    typed = [[part.strip() for part in word.partition("=")] for word in words]
    names = [name for name, _, _ in typed]
    if len(set(names)) < len(names):
        raise InputError("rule: a rule is named twice.")
    given = {name: float(parse_number(text, f"rule: {name}")) for name, has, text in typed if has}
    rest, free = 1 - sum(given.values()), len(names) - len(given)
    shares = [(name, given[name] if name in given else rest / free) for name in names]
    if min(share for _, share in shares) <= 0 or (not free and abs(rest) > _ROUNDING):
        raise InputError("rule: the shares must be above 0, and sum to 1.")
    return shares
