"""The command line's grammar, for the commands and for the window."""

import argparse
import os
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NoReturn, get_args

from msgspec import Meta

from core.arrays import Floats
from core.data.payoff_check import Payoffs
from core.errors import InputError, listed, quoted
from core.files import DEFAULT_ENCODING
from core.game.kinds import AnyGame
from core.game.library import DEFAULT_GAME, load_game
from core.game.mixture_shapes import shaped_profile
from core.game.numbers import parse_number
from core.game.profiles import find_counted, profile_from
from core.scenario.scenario import Scenario, ViewName
from core.settings import Setting, setting_of
from core.version import PROGRAM, VERSION

COMMANDS = {
    "describe": "list the players, their information sets and their expected payoffs",
    "simulate": "print a learning rule's path, period by period",
    "compare": "replay experiment data and print the MSD of each group and rule",
    "equilibria": "the connected sets of Nash equilibria, and which are trembling-hand perfect",
    "solve": "print whole profiles that are subgame perfect, sequential or perfect",
    "qre": "print the principal branch of logit quantal response equilibria",
    "levels": "print what each level of level-k reasoning plays, and find the cycle",
    "basins": "count the starts on a grid that a rule leads to each kind of end",
    "analyse": "print one of the paper's tables or tests for experiment data, or as published",
    "fit": "estimate models' parameters from experiment data, with intervals",
    "rank": "rank models by how well they predict people that they were not fitted to",
    "mixture": "find the kinds of learner in experiment data, and who is of which kind",
    "generate": "print a synthetic experiment in which each subject follows a known rule",
    "convert": "print a lab's files (z-Tree, oTree, Excel, Stata, text) in the data format",
    "host": "run a class for students' phones, with no window, until it is interrupted",
    "earnings": "print what each student of a class earned, from its record",
}

SEED = setting_of(Scenario, "seed")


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


class _Game(argparse.Action):
    """GAME, or TREATMENT=GAME where there is data. Either part may itself hold a =."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        options: argparse.Namespace,
        value: object,
        option: str | None = None,
    ) -> None:
        text = str(value)
        if "=" not in text or os.path.lexists(text) or "games" not in options:
            options.game = text
            return
        splits = [(text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == "="]
        found = next((split for split in splits if os.path.lexists(split[1])), splits[-1])
        options.games = [*options.games, found]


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
    add_treatment_games(parser)
    return parser


def command_parser(command: str) -> argparse.ArgumentParser:
    parser = _Parser(prog=f"{PROGRAM} {command}", description=COMMANDS[command], allow_abbrev=False)
    _add_game(parser, counts_for_each_set=command == "convert")
    return parser


def _add_game(parser: argparse.ArgumentParser, counts_for_each_set: bool = False) -> None:
    parser.add_argument(
        "--game",
        action=_Game,
        help=f"a library name, or an .efg, .nfg, .gbt or .toml file (default: {DEFAULT_GAME}, or "
        "the game in a class's record)",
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


def add_payoffs(parser: argparse.ArgumentParser, default: Payoffs | None) -> None:
    text = (
        "if the payoff column contradicts the game: stop (the default; a column that is only "
        "guessed gets a note), use the payoffs that it implies, or take it to be in other units"
    )
    parser.add_argument("--payoffs", choices=get_args(Payoffs), default=default, help=text)


def add_treatment_games(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(games=[])
    add_payoffs(parser, "checked")
    parser.add_argument(
        "--parameter",
        dest="parameters",
        type=_parameter,
        action="append",
        default=[],
        metavar="TREATMENT:NAME=VALUE",
        help="a treatment's own parameter of a game of numbers, or its players; and with --game "
        "TREATMENT=GAME it has its own game",
    )


def chosen_game(options: argparse.Namespace, data: Sequence[Path] = ()) -> AnyGame:
    from core.teaching.classroom.data import own_game  # the window starts without it

    games = options.games if "games" in options else ()
    source = options.game or next((own for _, own in games), None)
    if not source and (game := own_game(data)):
        return game
    encoding = options.game_encoding or options.encoding or DEFAULT_ENCODING
    return load_game(source or DEFAULT_GAME, encoding)


def game_and_counted(
    options: argparse.Namespace, data: Sequence[Path] = ()
) -> tuple[AnyGame, str | None]:
    """A wrong name to count is a mistake even for a command that lists every action."""
    game = chosen_game(options, data)
    return game, find_counted(game, options.counts)


def add_setting(parser: argparse.ArgumentParser, setting: Setting) -> None:
    """The command checks its range, through `values_of`."""
    option, text = f"--{setting.option}", setting.meaning.replace("%", "%%")
    if setting.high is not None:
        text += f" From {setting.low:,} to {setting.high:,}."
    if setting.default is not None:
        text += " (default: %(default)s)"
    if setting.labels is None:
        shown, parse = ("N", _whole_number) if setting.kind is int else ("W", setting.kind)
        parser.add_argument(option, type=parse, default=setting.default, metavar=shown, help=text)
    else:
        words = [word for word in setting.labels if word is not None]
        kind = type(words[0])
        parser.add_argument(option, type=kind, choices=words, default=setting.default, help=text)


def values_of(options: argparse.Namespace, settings: Iterable[Setting]) -> dict[str, Any]:
    """Checked, by name."""
    return {setting.name: setting.check(getattr(options, setting.name)) for setting in settings}


def at_least(setting: Setting, low: int) -> Setting:
    """For a command whose least value is not the window's."""
    return replace(setting, low=low, hint=Annotated[int, Meta(ge=low, le=setting.high)])


def add_start(parser: argparse.ArgumentParser) -> None:
    text = (
        "set by set, the probability of every action but the first; or a shape: uniform (the "
        "default), low, high, bell, bell=ACTION or only=ACTION"
    )
    parser.add_argument("--start", type=_start, metavar="P,P,...", help=text)


def start_profile(options: argparse.Namespace, game: AnyGame, counted: str | None) -> Floats:
    if options.start is None:
        return game.uniform()
    if isinstance(options.start, str):
        return shaped_profile(game, options.start)
    numbers = [parse_number(number, "start") for number in options.start]
    return profile_from(game, numbers, counted)


def add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="*",
        type=Path,
        metavar="DATA",
        help="CSV files or classes' records, as one data set; or a scenario",
    )


def add_rule_parameters(parser: argparse.ArgumentParser, nargs: int | str, example: str) -> None:
    parser.add_argument(
        "--set",
        type=parse_setting,
        action="extend",
        nargs=nargs,
        default=[],
        metavar="NAME=VALUE",
        help=f"a rule's parameter, such as {example}",
    )


def check_word(name: str, word: str, words: Collection[str]) -> None:
    if word not in words:
        raise InputError(f"{name}: {quoted(word)} is not {listed(list(words), 'or', len(words))}.")


def _start(text: str) -> str | list[str]:
    """A shape, or numbers."""
    return text if re.fullmatch(r"\s*[a-zA-Z]+\s*(=.*)?", text) else text.split(",")


def parse_setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not NAME=VALUE")
    return name.strip(), value


def _whole_number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a whole number") from None


def _parameter(text: str) -> tuple[str, str, str]:
    found = re.fullmatch(r"(.+):([^:=]+)=([^:=]+)", text)
    if not found:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not TREATMENT:NAME=VALUE")
    return found[1], found[2].strip(), found[3]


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
