"""The command `equilibria`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from core.commands.options import game_encoding
from core.commands.tables import Rows, action_keys, load_checked
from core.files import DEFAULT_ENCODING
from core.game.numbers import parse_number
from core.solve.equilibria import find_equilibria

_COLUMNS = ("component", "perfect", "player", "infoset", "action", "low", "high")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tremble",
        metavar="E",
        default="0",
        help="the least probability of every action: one number, or one for each player with "
        "commas between (default: 0)",
    )


def run(options: argparse.Namespace) -> Rows:
    return equilibria_rows(
        game=options.game,
        game_encoding=game_encoding(options),
        counts=options.counts,
        tremble=options.tremble.split(","),
    )


def equilibria_rows(
    *,
    game: str | Path,
    counts: str | None,
    tremble: Sequence[float | str],
    game_encoding: str = DEFAULT_ENCODING,
) -> Rows:
    """`tremble` has one number for all players, or one for each."""
    tree = load_checked(game, counts, game_encoding)
    trembles = tuple(parse_number(str(number), "tremble") for number in tremble)
    floors = trembles * (len(tree.players) if len(trembles) == 1 else 1)
    found, actions = find_equilibria(tree, floors), action_keys(tree)
    rows = [
        (number, component.perfect, *action, low, high)
        for number, component in enumerate(found.components, 1)
        for action, low, high in zip(
            actions, component.low.tolist(), component.high.tolist(), strict=True
        )
    ]
    return Rows(_COLUMNS, rows, (found.note,) if found.note else ())
