"""The command `levels`."""

import argparse
from pathlib import Path

from core.commands.options import game_encoding
from core.commands.tables import (
    Rows,
    action_keys,
    check_range,
    load_checked,
)
from core.files import DEFAULT_ENCODING
from core.solve.levels import DEFAULT_MAX_LEVEL, MAX_LEVEL, find_levels


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--max",
        type=int,
        default=DEFAULT_MAX_LEVEL,
        metavar="K",
        help="the highest level (default: %(default)s)",
    )


def run(options: argparse.Namespace) -> Rows:
    return levels_rows(
        game=options.game,
        game_encoding=game_encoding(options),
        counts=options.counts,
        highest=options.max,
    )


def levels_rows(
    *,
    game: str | Path,
    counts: str | None,
    highest: int,
    game_encoding: str = DEFAULT_ENCODING,
) -> Rows:
    check_range("max", highest, 0, MAX_LEVEL)
    tree = load_checked(game, counts, game_encoding)
    levels = find_levels(tree, highest)
    keys = action_keys(tree)
    rows = (
        (level, *key, probability)
        for level, profile in enumerate(levels.profiles.T)
        for key, probability in zip(keys, profile.tolist(), strict=True)
    )
    return Rows(("level", "player", "infoset", "action", "probability"), rows, (levels.summary,))
