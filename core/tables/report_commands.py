"""The commands that give a report's numbers again, and the files that they need."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import msgspec

from core.analysis.msd import Scoring
from core.analysis.request import Request
from core.data.experiment import HUMAN, Experiment
from core.data.labels import find_name
from core.data.payoff_check import payoffs_stop
from core.data.payoff_titles import PAYOFF
from core.data.personal import without_personal
from core.files import DEFAULT_ENCODING
from core.fitting.models import model_titles
from core.fitting.study import Study
from core.game.kinds import AnyGame, game_text
from core.game.library import DEFAULT_GAME, library_name
from core.game.tree import Game
from core.rules.registry import PAPER_RULES, RULES, parameters_of
from core.scenario.file import work_bytes
from core.scenario.lesson import Work
from core.scenario.scenario import Scenario
from core.tables.command_text import Command, option

_UNCHECKED = ("--payoffs", "other-units")


@dataclass(frozen=True)
class Attachment:
    """A file that is saved from the report."""

    name: str
    holds: str
    content: bytes
    printed: str  # on paper, where a link is of no use

    @property
    def address(self) -> str:
        return f"data:application/octet-stream;base64,{b64encode(self.content).decode()}"


class Commands:
    """For a scenario with data."""

    def __init__(self, scenario: Scenario) -> None:
        assert scenario.experiment is not None
        self._data = data = scenario.experiment
        self.attachments: list[Attachment] = []
        self.own_files = _own_files(data)
        self.convert: Command = ()
        games = dict.fromkeys([*(game for _, game in data.games)] or [scenario.game])
        self._games = {game: self._name_of(game, at) for at, game in enumerate(games, 1)}
        self._source: Command
        if not self.own_files:
            bare = replace(Scenario.of(scenario.game), counts=scenario.counts)
            tables = without_personal(data.tables)[0] if data.tables else []
            content = work_bytes(Work(bare.with_experiment(replace(data, tables=tuple(tables)))))
            self._source = (self._attach("report-data.json", "the data", content, ""),)
            return
        files = tuple(f"./{name}" if name.startswith("-") else name for name in self.own_files)
        origin = data.tables[0].origin
        played = [option("game", f"{t}={self._games[game]}") for t, game in data.games]
        read = _joined(played) or self._game_option(scenario.game)
        counts = _changed("counts", scenario.counts, None)
        if origin.mapping:
            saved, brief = origin.mapping.encode(), msgspec.json.format(origin.mapping, indent=0)
            mapping = self._attach("report-mapping.json", "the mapping", saved, brief)
            converted = self._unused("converted.csv")
            game = option("game", self._games[scenario.game])
            kept = ("--keep-counts",) if _has_shares(data) else ()
            self.convert = ("convert", *files, "--mapping", mapping, *game, *counts, *kept)
            self.convert += _UNCHECKED if PAYOFF in data.factors else ()  # it knows only one game
            self.convert += ("--output", converted)
            files = (converted,)
        elif origin.encoding != DEFAULT_ENCODING:
            read += option("encoding", origin.encoding)
            read += option("game-encoding", "utf-8") if self.attachments else ()
        self._source = (*files, *read, *counts, *_changed("who", data.who, HUMAN))
        self._source += _UNCHECKED if payoffs_stop(data) else ()

    def analyse(self, request: Request) -> Command:
        words = ("analyse", *self._source, "--table", request.table)
        words += self._treatment(request.treatment) + _changed("seed", request.seed, 0)
        if request.table in ("msd", "rules"):
            words += _scoring_options(request.scoring) + _parameters(request.settings, PAPER_RULES)
        return words

    def of_study(self, name: str, study: Study, models: Sequence[str], *more: str) -> Command:
        """`fit`, `rank` or `mixture`. No `models` are all."""
        words = (name, *self._source)
        words += ("--pooled",) if study.pooled else self._treatment(study.treatment)
        words += ("--model", *models, *more) if models else more
        words += option("where", "=".join(study.level)) if study.level else ()
        words += _changed("periods", study.periods, "all") + _changed("seed", study.seed, 0)
        words += _changed("initial", study.initial, None) + _changed("anchor", study.anchor, None)
        words += _scoring_options(replace(study.scoring, initial=None))
        return words + _parameters(study.settings, models or list(model_titles()))

    def equilibria(self, game: AnyGame) -> Command:
        return "equilibria", *self._game_option(game)

    def _treatment(self, name: str | None) -> Command:
        """A name with a line break cannot be pasted, so then the command prints every treatment."""
        if name is None or len(self._data.treatments) == 1 or not name.isprintable():
            return ()
        return option("treatment", name)

    def _game_option(self, game: AnyGame) -> Command:
        """A class's record would bring its own game."""
        is_usual = all(name.lower().endswith(".csv") for name in self.own_files)
        default = DEFAULT_GAME if is_usual or self.convert else None
        return _changed("game", self._games[game], default)

    def _name_of(self, game: AnyGame, number: int) -> str:
        if name := library_name(game):
            return name
        name = f"report-game-{number}{'.efg' if isinstance(game, Game) else '.toml'}"
        own = [treatment for treatment, played in self._data.games if played == game]
        holds = f"the game of {', '.join(own)}" if own else "the game"
        return self._attach(name, holds, game_text(game).encode(), game_text(game))

    def _attach(self, name: str, holds: str, content: bytes, printed: str) -> str:
        self.attachments.append(Attachment(self._unused(name), holds, content, printed))
        return self.attachments[-1].name

    def _unused(self, name: str) -> str:
        while name in map(str.casefold, self.own_files):
            name = f"new-{name}"
        return name


def _own_files(data: Experiment) -> list[str]:
    """No names, unless it is known how those files were read."""
    known = (name.isprintable() and (o.mapping or o.encoding) for name, o in data.origins.items())
    return list(data.origins) if all(known) else []


def _has_shares(data: Experiment) -> bool:
    """Whether some choice is a number that stands for a share of the counted action."""
    choices = {label for table in data.tables for label in table.columns["choice"].labels}
    actions = list(dict.fromkeys(data.game.row_names))
    return isinstance(data.game, Game) and any(find_name(x, actions) is None for x in choices)


def _scoring_options(scoring: Scoring) -> Command:
    own = vars(scoring).items()
    return _joined(_changed(n.replace("_", "-"), value, getattr(Scoring, n)) for n, value in own)


def _parameters(settings: Iterable[tuple[str, float]], models: Sequence[str]) -> Command:
    known = parameters_of([name for name in models if name in RULES])
    words: Command = ()
    for name, value in settings:
        if (own := known.get(name)) and value != own.default:
            text = own.show(value) if own.parse(own.show(value)) == value else repr(value)
            words += option("set", f"{name}={text}")
    return words


def _changed(name: str, value: object, default: object) -> Command:
    return () if value == default else option(name, value)


def _joined(options: Iterable[Command]) -> Command:
    return tuple(word for own in options for word in own)
