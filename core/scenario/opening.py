"""Opening files or a played session into a scenario. If one file fails, nothing changes.

The readers of data are imported where they are used, since the window starts without them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.data.experiment import Experiment
from core.data.payoff_check import Payoffs, check_payoffs
from core.data.sheet import NeedsMapping
from core.data.treatment_games import games_for
from core.errors import InputError, listed
from core.files import DEFAULT_ENCODING, WrongEncoding
from core.game.kinds import AnyGame
from core.game.library import GAME_SUFFIXES, WrongGameEncoding, load_game
from core.game.profiles import find_counted
from core.game.ties import ties_of
from core.game.tree import Game
from core.rules.registry import PAPER_RULES
from core.scenario.given_games import GivenGames
from core.scenario.lesson import SUFFIX
from core.scenario.scenario import Scenario, ViewName

if TYPE_CHECKING:
    from core.teaching.play.periods import AnyPlayed

_LEANING = 0.4  # the weight of the first actions in a start off the centre


class ImportWanted(InputError):
    """These files do not open as they are. The import dialog can start from here."""

    def __init__(
        self, cause: str, paths: Sequence[Path], game: AnyGame, counts: str | None, encoding: str
    ) -> None:
        super().__init__(f"{cause} Use File > Import, or the command convert.")
        self.paths, self.game, self.counts, self.encoding = paths, game, counts, encoding


class GameEncodingWanted(WrongGameEncoding):
    """`again(scenario, game_encoding=...)` opens the same files, once the user has chosen."""

    def __init__(self, cause: str, again: Callable[..., "Opened"]) -> None:
        super().__init__(cause)
        self.again = again


@dataclass(frozen=True)
class Opened:
    game: AnyGame
    counts: str | None
    experiment: Experiment | None
    is_new_data: bool = False
    notice: str = ""
    view: ViewName | None = None  # to show, whatever was opened
    rule: str | None = None  # to choose
    with_personal: Callable[[Scenario], "Opened"] | None = None  # if such columns were left out

    def applied_to(self, scenario: Scenario) -> Scenario:
        """Applied when the work ends, so that edits made meanwhile are kept."""
        before = scenario
        if self.game != scenario.game:
            scenario = with_opened_game(scenario, self.game)
        scenario = replace(scenario, counts=self.counts).with_experiment(self.experiment)
        if self.is_new_data:
            if scenario.scoring.initial == "observed":  # the default does that wherever it suits
                scenario = scenario.with_scoring(initial=None)
        elif self.experiment is not None:
            scenario = replace(scenario, selection=before.selection)
        return replace(scenario, rule=self.rule or scenario.rule)


def with_opened_game(scenario: Scenario, game: AnyGame) -> Scenario:
    """A tree or table starts nearer its first actions if nobody would move from uniform play."""
    scenario = scenario.with_game(game)
    if not isinstance(game, Game):
        return scenario
    uniform = game.uniform()
    leaning = (1 - _LEANING) * uniform
    leaning[game.first_rows] += _LEANING
    is_best = ties_of(game).best(np.column_stack([uniform, leaning]))
    if is_best[:, 0].all() and not is_best[:, 1].all():
        return scenario.with_population(start=tuple(leaning.round(15).tolist()))
    return scenario


def is_work(paths: Sequence[Path]) -> bool:
    """Whether this is one scenario or lesson, which `read_work` opens."""
    return [path.suffix.lower() for path in paths] == [SUFFIX]


def open_files(
    scenario: Scenario,
    paths: Sequence[Path],
    *,
    game: str | None = None,
    counts: str | None = None,
    sample: bool = False,
    encoding: str = DEFAULT_ENCODING,
    game_encoding: str | None = None,
    view: ViewName | None = None,
    given: GivenGames | None = None,
    keep_personal: bool = False,
    payoffs: Payoffs = "checked",
) -> Opened:
    """`game` is a library name or a file, for when no game is among the paths.

    With neither, a class's record brings its own game.
    A game file is read in the data's encoding, unless it is given its own.
    """
    from core.data.loading import read_experiment
    from core.data.personal import without_personal
    from core.data.sample import make_sample

    for path in paths:
        if is_work([path]):
            raise InputError(
                f"{path.name}: a scenario or a lesson holds its own game and data. Open it alone."
            )
    games = [path for path in paths if path.suffix.lower() in GAME_SUFFIXES]
    data = list(dict.fromkeys(path for path in paths if path not in games))
    if len(games) > 1:
        raise InputError(f"{listed([path.name for path in games])}: open one game at a time.")
    given = given or GivenGames()
    plain = games[0] if games else game
    source = plain or next((own for _, own in given.games), None)
    again = partial(
        open_files,
        paths=paths,
        game=game,
        counts=counts,
        sample=sample,
        encoding=encoding,
        view=view,
        given=given,
        payoffs=payoffs,
    )
    chosen = scenario.game
    if data:  # the window starts without the class's modules
        from core.teaching.classroom.data import load_data, own_game

        chosen = own_game(data) or chosen
    try:
        if source is not None:
            chosen = load_game(source, game_encoding or encoding)
    except WrongGameEncoding as error:
        raise GameEncodingWanted(error.cause, again) from None
    if counts is None and chosen == scenario.game:
        counts = scenario.counts
    counts = find_counted(chosen, counts)
    if not data and given != GivenGames():
        raise InputError("A treatment's game or parameter needs a data file.")
    if not data and not sample:
        try:
            return replace(read_again(scenario, chosen, counts), view=view)
        except InputError:
            notice = "The data was closed, since it is not of this game. Edit › Undo goes back."
            return Opened(chosen, counts, None, notice=notice, view=view)
    try:
        if data:
            own = given.load(chosen, game_encoding or encoding)
            unchecked = load_data(data, chosen, counts, encoding, own, "other-units")
            # Unlike a command, the window can ask about a column that is only guessed.
            experiment = check_payoffs(unchecked, payoffs, trust_guess=True)
            if plain is None:
                given.require_all(experiment)
        else:
            experiment = make_sample(chosen, scenario.seed)
    except (NeedsMapping, WrongEncoding) as error:
        raise ImportWanted(str(error), data, chosen, counts, encoding) from None
    opened = Opened(chosen, counts, experiment, is_new_data=True, view=view)
    if keep_personal or not data:
        return opened
    tables, notice = without_personal(experiment.tables)
    if not notice:
        return opened
    experiment = check_payoffs(read_experiment(tuple(tables), chosen, counts, own), payoffs)
    keeping = partial(again, game_encoding=game_encoding, keep_personal=True)
    return replace(opened, experiment=experiment, notice=notice, with_personal=keeping)


def read_again(scenario: Scenario, game: AnyGame, counts: str | None) -> Opened:
    """The open data, read for another game or another counted action."""
    from core.data.loading import read_experiment

    experiment = scenario.experiment
    games = scenario.treatment_games if game == scenario.game else ()
    if experiment is not None and experiment.tables:
        accepted, who = {doubt.about for doubt in experiment.doubts}, experiment.who
        experiment = read_experiment(experiment.tables, game, counts, games).scoring(who)
        for doubt in experiment.doubts:
            if doubt.about not in accepted:
                raise InputError(doubt.question)
    elif experiment is not None and game != scenario.game:
        raise InputError("The data was made for the game that was open before.")
    if scenario.treatment_games and not games:
        notice = "Every treatment now has this game. Edit › Undo goes back."
        return Opened(game, counts, experiment, notice=notice)
    return Opened(game, counts, experiment)


def open_treatment_game(scenario: Scenario, path: Path) -> Experiment:
    """For the treatment that is picked. The data is read again for another number of players."""
    from core.data.loading import read_experiment

    data, game = scenario.experiment, load_game(path)
    assert data is not None
    games = data.with_game_of(scenario.selection.treatment, game).games
    data = replace(data, games=games_for(data.treatments, scenario.game, games, data.one_role))
    if game.seats_a_role != scenario.game.seats_a_role:
        if not data.tables:
            raise InputError("The data was made for the number of players that the game has now.")
        data = read_experiment(data.tables, game, scenario.counts, data.games).scoring(data.who)
    return data


def open_play(scenario: Scenario, played: "AnyPlayed") -> Opened:
    from core.teaching.play.record import own_label, record_experiment
    from core.teaching.resemblance import resemblances

    experiment = record_experiment(played, scenario.counts)
    before = scenario.experiment
    replaced = before and before.name != experiment.name
    notice = f"Your play has taken the place of {before.name}." if before and replaced else ""
    bots_rule = played.session.setup.rule
    sentences = resemblances(experiment, bots_rule)
    named = len(sentences) > 1
    for role in played.session.setup.roles:
        notice += f" As {played.game.player_names[role]}:" if named else ""
        notice += f" {sentences[own_label(role)]}"
    rule = None if bots_rule in PAPER_RULES else bots_rule  # or the table would lack it
    return Opened(scenario.game, scenario.counts, experiment, True, notice.strip(), "data", rule)
