"""The file that holds a scenario or a lesson. docs/scenario-format.md describes it."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from core.data.experiment import Experiment
from core.data.treatment_games import TreatmentGames
from core.errors import InputError, listed, quoted
from core.files import open_text
from core.game.formula.game import NumberGame
from core.game.kinds import AnyGame, game_text, parse_game_text
from core.game.library import DEFAULT_GAME, library_names, load_game
from core.game.tree import Game
from core.scenario.file_checks import check_scenario
from core.scenario.file_data import StoredData, pack
from core.scenario.file_values import (
    Writers,
    dataclass_from,
    expect,
    from_plain,
    placed,
    require,
    to_plain,
)
from core.scenario.lesson import Lesson, Scene, Work
from core.scenario.scenario import Scenario
from core.settings import check_range

FORMAT = 2
_MAX_MEGABYTES = 500
_LINE_WIDTH = 100
# What makes a caption of format 1 look different once it is read as marked-up text.
_MARKS = re.compile(r"[$*]|[^\S ]|  |^( |- |\d+\. |.{501})")
_as_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


class _DataWithGames(msgspec.Struct, forbid_unknown_fields=True):
    data: str
    games: dict[str, str]  # by treatment


def work_bytes(work: Work) -> bytes:
    games: dict[AnyGame, str] = {}
    data: list[dict[str, Any]] = []
    data_names: dict[int, str] = {}

    def data_name(experiment: Experiment) -> str:
        source = id(experiment.tables or experiment.groups)  # an edit of the payoffs keeps these
        if source not in data_names:
            packed = pack(experiment)
            if packed not in data:
                data.append(packed)
            data_names[source] = f"data {data.index(packed) + 1}"
        return data_names[source]

    def game_name(game: AnyGame) -> str:
        return games.setdefault(game, f"game {len(games) + 1}")

    def named(experiment: Experiment) -> object:
        own = {treatment: game_name(game) for treatment, game in experiment.games}
        return {"data": data_name(experiment), "games": own} if own else data_name(experiment)

    writers: Writers = {Game: game_name, NumberGame: game_name, Experiment: named}
    plain = {"format": FORMAT, **to_plain(work, Work, writers)}
    plain["games"] = {name: tuple(game_text(game).split("\n")) for game, name in games.items()}
    plain["data"] = {f"data {number}": packed for number, packed in enumerate(data, 1)}
    # A file's name may hold bytes that are no text.
    written = f"{_laid_out(plain, '')}\n".encode(errors="replace")
    if len(written) > _MAX_MEGABYTES * 1_000_000:
        raise InputError(
            f"The file would be over the limit of {_MAX_MEGABYTES} MB, and could not be opened "
            "again. Close the data, and save the rest."
        )
    return written


def _laid_out(value: Any, indent: str) -> str:
    """What is short stays on one line, as does a list of plain values. A tuple is lines of text."""
    inner = indent + "  "
    if isinstance(value, dict):
        ends = "{}"
        items = [f"{_laid_out(k, inner)}: {_laid_out(v, inner)}" for k, v in value.items()]
    elif isinstance(value, tuple) or (value and type(value) is list and type(value[0]) is dict):
        ends, items = "[]", [_laid_out(item, inner) for item in value]
    else:
        return _as_json(value)
    if len(inner) + sum(len(item) + 2 for item in items) <= _LINE_WIDTH:
        return ends[0] + ", ".join(items) + ends[1]
    return f"{ends[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{ends[1]}"


def read_work(path: Path) -> Work:
    with open_text(path, _MAX_MEGABYTES) as file:
        plain = _decoded(file.read().encode(), path.name)
    version = plain.pop("format", None) if isinstance(plain, dict) else None
    if type(version) is not int or version < 1:
        raise InputError(
            f"{path.name} is damaged, or is no scenario or lesson: "
            f'it does not give its format, as in "format": {FORMAT}.'
        )
    if version > FORMAT:
        raise InputError(
            f"{path.name} is from a newer version of Selten Lab. It has format {version}, and "
            f"this version reads up to format {FORMAT}. Update Selten Lab to open it."
        )
    with placed(f"{path.name} is damaged at "):
        return _Reader(plain, version).work()


def _decoded(text: bytes, name: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        found = re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", str(error))
        if found:
            line = text.count(b"\n", 0, int(found[2])) + 1
            cause = f" at line {line}: this is not JSON ({found[1]})."
        elif "truncated" in str(error):
            cause = ": it ends too early. Is it cut short?"
        else:
            cause = f": {error}."
        raise InputError(f"{name} is damaged{cause}") from None


def _with_borrowed_scenarios(lesson: Lesson, have_own: list[bool]) -> Lesson:
    """A text scene keeps its neighbour's game, so that a class's data can go along through it."""
    lender = have_own.index(True) if any(have_own) else 0
    for at, has_own in enumerate(have_own):
        lender = at if has_own else lender
        lesson = lesson.edited(at, scenario=lesson.scenes[lender].scenario)
    return lesson


class _Reader:
    def __init__(self, plain: dict[str, Any], version: int) -> None:
        self._plain, self._version = plain, version
        self._texts = expect(plain.pop("games", {}), dict[str, list[str]], "games")
        self._data = {
            name: StoredData(entry, f"data[{quoted(name)}]", version)
            for name, entry in expect(plain.pop("data", {}), dict, "data").items()
        }
        self._games: dict[str, AnyGame] = {}

    def work(self) -> Work:
        plain = self._plain
        readers: dict[type, Any] = {Scenario: self._scenario, Scene: self._scene}
        given = plain.pop("lesson", None)
        lesson = from_plain(given, Lesson | None, "lesson", readers)
        if lesson and lesson.scenes:
            lesson = _with_borrowed_scenarios(lesson, ["scenario" in s for s in given["scenes"]])
        if lesson and lesson.scenes and "scenario" not in plain:  # it opens on its first scene
            first = lesson.scenes[0]
            plain = {"scenario": {}, "cursor": first.cursor, **plain}
            readers = {Scenario: lambda *_: first.scenario}
        work: Work = replace(dataclass_from(plain, Work, "", readers), lesson=lesson)
        scenes = lesson.scenes if lesson else ()
        check_range(work.scene, 0, max(len(scenes) - 1, 0), "scene")
        return work

    def _scene(self, plain: Any, place: str) -> Scene:
        plain = expect(plain, dict, place)
        if plain.get("stage") == "text" and plain.get("answer_stage") in (None, "text"):
            plain = {"scenario": {}, **plain}
        scene: Scene = dataclass_from(plain, Scene, place, {Scenario: self._scenario})
        if self._version == 1 and _MARKS.search(scene.caption):
            return replace(scene, plain=True)
        return scene

    def _scenario(self, plain: Any, place: str) -> Scenario:
        plain = {"game": DEFAULT_GAME, **expect(plain, dict, place)}
        game = self._game(plain["game"], f"{place}.game")
        population = expect(plain.get("population", {}), dict, f"{place}.population")
        plain["population"] = {"start": game.uniform().tolist(), **population}
        name, games = self._named_data(plain.pop("experiment", None), f"{place}.experiment")
        scenario: Scenario = dataclass_from(plain, Scenario, place, {AnyGame: self._game})
        if self._version == 1 and scenario.view == "equilibria" and not scenario.equilibria.shown:
            # In format 1 the view has one page, and a caption may speak of its plot.
            scenario = scenario.with_view_settings("equilibria", shown="trembles")
        if name is not None:
            require(name in self._data, f"{place}.experiment", f"there is no data {quoted(name)}.")
            experiment = self._data[name].experiment(game, scenario.counts, games)
            scenario = replace(scenario, experiment=experiment).with_selection(
                treatment=scenario.selection.treatment or experiment.treatments[0]
            )
        with placed(f"{place}."):
            check_scenario(scenario)
        return scenario

    def _named_data(self, plain: Any, place: str) -> tuple[str | None, TreatmentGames]:
        if not isinstance(plain, dict):
            return from_plain(plain, str | None, place, {}), ()
        named: _DataWithGames = expect(plain, _DataWithGames, place)
        games = named.games.items()
        return named.data, tuple((t, self._game(game, f"{place}.games")) for t, game in games)

    def _game(self, plain: Any, place: str) -> AnyGame:
        """Never a path: a file can name only its own games and the library's."""
        name = expect(plain, str, place)
        if name not in self._games:
            if name in self._texts:
                game = parse_game_text("\n".join(self._texts[name]), f"games[{quoted(name)}]")
            else:
                known = listed([quoted(n) for n in (*self._texts, *library_names())], "or")
                cause = f"there is no game {quoted(name)}. It can be {known}."
                require(name in library_names(), place, cause)
                game = load_game(name)
            self._games[name] = game
        return self._games[name]
