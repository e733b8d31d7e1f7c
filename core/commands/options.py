"""The command line's grammar, for the commands and for the window."""

import argparse
import re
from collections.abc import Container, Sequence
from pathlib import Path
from typing import NoReturn, get_args

from core.analysis.msd import Initial, OverBlocks, Scoring, Unit
from core.analysis.observed import PERIOD_RANGES
from core.data.experiment import ANYONE, HUMAN
from core.errors import InputError, quoted
from core.files import DEFAULT_ENCODING
from core.game.library import DEFAULT_GAME, load_game
from core.game.tree import Game
from core.rules.registry import RULES
from core.scenario.scenario import DEFAULT_PERIODS, ViewName
from core.simulate.population import MatchingName
from core.version import PROGRAM, VERSION

COMMANDS = {
    "describe": "list the players, their information sets and their expected payoffs",
    "simulate": "print a learning rule's path, period by period",
    "compare": "replay experiment data and print the MSD of each group and rule",
    "equilibria": "the connected sets of Nash equilibria, and which are trembling-hand perfect",
    "qre": "print the principal branch of logit quantal response equilibria",
    "levels": "print what each level of level-k reasoning plays, and find the cycle",
    "basins": "count the starts on a grid that a rule leads to each kind of end",
    "analyse": "print one of the paper's tables or tests for experiment data, or as published",
    "fit": "estimate models' parameters from experiment data, with intervals",
    "rank": "rank models by how well they predict groups that they were not fitted to",
    "generate": "print a synthetic experiment in which every subject follows one rule",
    "convert": "print a lab's files (z-Tree, oTree, Excel, Stata, text) in the data format",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


class _OneCounted(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        options: argparse.Namespace,
        name: object,
        option: str | None = None,
    ) -> None:
        if options.counts not in (None, name):
            parser.error("--counts names one action here. The command convert takes several")
        options.counts = name


def window_parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:12}{text}" for name, text in COMMANDS.items())
    parser = _Parser(
        prog=PROGRAM,
        description="Opens the window on Selten's horse, or on the given game and data files.",
        epilog=f"commands, each with its own --help:\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="a game and CSV data, in any order",
    )
    add("--screenshot", type=Path, metavar="OUT.png", help="save a picture of the window and exit")
    add("--size", type=_size, metavar="1280x720", help="the window's size")
    add("--view", type=str.lower, choices=get_args(ViewName), help="the view to show")
    add("--present", action="store_true", help="start in presenter mode")
    add("--theme", choices=("light", "dark", "contrast"), help="the colours, for this run")
    add("--sample", action="store_true", help="open the synthetic sample")
    add("--self-test", action="store_true", help="try every view and export, and exit")
    add("--version", action="version", version=f"Selten Lab {VERSION}")
    _add_game(parser)
    return parser


def command_parser(command: str) -> argparse.ArgumentParser:
    parser = _Parser(prog=f"{PROGRAM} {command}", description=COMMANDS[command], allow_abbrev=False)
    add = parser.add_argument
    _add_game(parser, counts_for_each_set=command == "convert")
    rule_names = ", ".join(RULES)
    if command in ("describe", "simulate"):
        add(
            "--start",
            type=_numbers,
            metavar="P,P,...",
            help="set by set, the probability of every action but the first (default: uniform)",
        )
    if command in ("simulate", "compare"):
        add("--seed", type=int, default=0, metavar="N", help="for all that is random (default: 0)")
        add_settings(parser, "+" if command == "simulate" else 1, "step=0.02")
    if command == "simulate":
        add("--rule", required=True, help=rule_names)
        add(
            "--periods", type=int, default=DEFAULT_PERIODS, metavar="N", help="default: %(default)s"
        )
        add("--subjects", type=int, default=1, metavar="N", help="in each role (default: 1)")
        add("--matching", choices=get_args(MatchingName), default="strangers")
        add(
            "--spread",
            type=float,
            default=0.0,
            metavar="W",
            help="the weight of a random strategy in each subject's start (default: 0)",
        )
        add(
            "--runs",
            type=int,
            default=1,
            metavar="N",
            help="runs to average, for a rule that draws (default: 1)",
        )
    if command == "compare":
        add_data(parser)
        add(
            "--rule",
            action="extend",
            nargs="+",
            default=[],
            help=f"{rule_names} (default: the first four)",
        )
        add_initial(parser)
        add_who(parser)
        add(
            "--block",
            type=int,
            default=Scoring.block,
            metavar="N",
            help="periods in a mean (default: %(default)s)",
        )
        add(
            "--per",
            choices=get_args(Unit),
            default=Scoring.per,
            help="whose means are compared (default: %(default)s)",
        )
        add(
            "--over-blocks",
            choices=get_args(OverBlocks),
            default=Scoring.over_blocks,
            help="default: %(default)s",
        )
        add(
            "--runs",
            type=int,
            default=Scoring.runs,
            metavar="N",
            help="for a rule that draws (default: %(default)s)",
        )
    return parser


def _add_game(parser: argparse.ArgumentParser, counts_for_each_set: bool = False) -> None:
    parser.add_argument(
        "--game",
        default=DEFAULT_GAME,
        help="a library name, or an .efg, .nfg or .gbt file (default: %(default)s)",
    )
    parser.add_argument(
        "--counts",
        action="append" if counts_for_each_set else _OneCounted,
        metavar="ACTION",
        help="the action that a single number refers to (default: the second)",
    )
    parser.add_argument(
        "--encoding",
        type=_encoding,
        default=DEFAULT_ENCODING,
        metavar="NAME",
        help="of the game and data files, such as cp1252 (default: UTF-8)",
    )
    parser.add_argument(
        "--game-encoding",
        type=_encoding,
        metavar="NAME",
        help="of the game file, if it is not that of the data",
    )


def game_encoding(options: argparse.Namespace) -> str:
    return str(options.game_encoding or options.encoding or DEFAULT_ENCODING)


def chosen_game(options: argparse.Namespace) -> Game:
    return load_game(options.game or DEFAULT_GAME, game_encoding(options))


def add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", nargs="*", type=Path, metavar="DATA", help="CSV files, read as one data set"
    )


def add_periods_and_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--periods",
        default="all",
        metavar="RANGE",
        help=f"{', '.join(PERIOD_RANGES)}, or FROM-TO (default: all)",
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="for resampling groups (default: 0)"
    )


def add_initial(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--initial",
        choices=get_args(Initial),
        help="where subjects start (default: observed, or mean if every first choice is pure)",
    )


def add_who(parser: argparse.ArgumentParser) -> None:
    text = 'whose choices are scored, if a column "who" marks bots (default: %(default)s)'
    parser.add_argument("--who", choices=(HUMAN, ANYONE), default=HUMAN, help=text)


def add_settings(parser: argparse.ArgumentParser, nargs: int | str, example: str) -> None:
    parser.add_argument(
        "--set",
        type=parse_setting,
        action="extend",
        nargs=nargs,
        default=[],
        metavar="NAME=VALUE",
        help=f"a rule's parameter, such as {example}",
    )


def files_and_names(
    data: Sequence[Path], words: Sequence[str], known: Container[str]
) -> tuple[list[Path], list[str]]:
    """In "--rule mixed data.csv", the option has taken the files too. This gives them back."""
    files, names = [], list(words[:1])
    for word in words[1:]:
        if word not in known and Path(word).suffix:
            files.append(Path(word))
        else:
            names.append(word)
    if not data and not files and len(names) > 1 and names[-1] not in known:
        files.append(Path(names.pop()))
    return [*files, *data], names


def _numbers(text: str) -> list[str]:
    return text.split(",")


def parse_setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not NAME=VALUE")
    return name.strip(), value


def _size(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"(\d{3,4})[xX×](\d{3,4})", text)
    if not size:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a size such as 1280x720")
    return int(size[1]), int(size[2])


def _encoding(name: str) -> str:
    try:
        "x".encode(name)
    except (LookupError, UnicodeError):
        raise argparse.ArgumentTypeError(f"there is no text encoding {quoted(name)}") from None
    return name
