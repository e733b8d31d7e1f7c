"""The command `basins`."""

import argparse
from collections.abc import Mapping
from pathlib import Path

from core.commands.options import add_settings, game_encoding
from core.commands.tables import Rows, check_range, load_checked
from core.files import DEFAULT_ENCODING
from core.geometry.basins import count_basins, is_tabled
from core.geometry.basins_kinds import ATTRACTORS
from core.rules.parameters import STEP
from core.rules.registry import RULES, make_rules
from core.scenario.scenario import DEFAULT_PERIODS
from core.simulate.engine import MAX_PERIODS


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    names = ", ".join(name for name, rule in RULES.items() if not rule.draws_actions)
    add("--rule", required=True, help=names)
    add(
        "--step",
        default=STEP.default,
        metavar="S",
        help="between starts, and the rule's own unless --set gives that (default: %(default)s)",
    )
    add(
        "--periods",
        type=int,
        default=DEFAULT_PERIODS,
        metavar="N",
        help="to follow each start, where its end cannot be found exactly (default: %(default)s)",
    )
    add_settings(parser, "+", "values=ex-ante")


def run(options: argparse.Namespace) -> Rows:
    return basins_rows(
        game=options.game,
        game_encoding=game_encoding(options),
        counts=options.counts,
        rule=options.rule,
        step=options.step,
        periods=options.periods,
        settings=dict(options.set),
    )


def basins_rows(
    *,
    game: str | Path,
    counts: str | None,
    rule: str,
    step: float | str,
    periods: int,
    settings: Mapping[str, object],
    game_encoding: str = DEFAULT_ENCODING,
) -> Rows:
    check_range("periods", periods, 2, MAX_PERIODS)
    count = round(1 / STEP.parse(str(step)))
    if rule in RULES and STEP in RULES[rule].parameters:
        settings = {STEP.name: step, **settings}
    (learner,) = make_rules([rule], settings)
    basins = count_basins(load_checked(game, counts, game_encoding), learner, count, periods)
    starts = dict(zip(ATTRACTORS, basins.starts, strict=True))
    notes = []
    if not is_tabled(learner, count):
        notes.append(f"Each start was followed for {periods:,} periods; --periods sets more.")
    if basins.most_steps is not None:
        notes.append(f"The slowest start to rest took {basins.most_steps:,} steps.")
    if starts["undecided"]:
        notes.append("Undecided starts rest at an equilibrium that may or may not be perfect.")
    else:
        del starts["undecided"]
    return Rows(("attractor", "starts"), list(starts.items()), tuple(notes))
