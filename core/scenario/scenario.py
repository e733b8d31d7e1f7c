"""All that the user has set, as one frozen value. An edit makes a new one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import ceil
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import numpy as np
from msgspec import Meta

from core.analysis.msd import Scoring
from core.arrays import Floats
from core.data.experiment import Experiment
from core.data.show_of_hands import Hands
from core.data.treatment_games import TreatmentGames
from core.errors import InputError
from core.game.formula.typed import TypedGame
from core.game.kinds import AnyGame
from core.game.profiles import with_probability
from core.game.symmetry import is_symmetric, mirrored
from core.game.table import table_leaves
from core.game.tree import Game, as_tree
from core.rules.parameters import STEP, Parameter
from core.rules.registry import PAPER_RULES, RULES, parameters_of
from core.scenario.arrangement import Arrangement
from core.scenario.view_settings import (
    MAX_PINNED,
    AnalysisSettings,
    ClassroomSettings,
    EquilibriaSettings,
    FitSettings,
    GameForm,
    HandSettings,
    KindsSettings,
    LevelsSettings,
    MatrixSettings,
    PayoffsSettings,
    Pinned,
    PlaySettings,
    QreSettings,
    ResponsesSettings,
    SpaceSettings,
)
from core.simulate.engine import Intervention, Periods, Runs
from core.simulate.mixed_population import Learners
from core.simulate.paths import Measure, Simulation
from core.simulate.population import MAX_SUBJECTS, Population, Profile, Slot, StartMode
from core.simulate.randomness import SeedNumber
from core.teaching.play.conditions import STRANGERS_A_ROLE, Conditions, usual_cents
from core.teaching.steps.step import StepsSettings

if TYPE_CHECKING:
    from core.analysis.comparison import Comparison

# In the order of the tabs within each group. Each is the name of a folder in gui/views.
ViewName = Literal[
    "paths",
    "space",
    "equilibria",
    "steps",
    "responses",
    "payoffs",
    "qre",
    "levels",
    "data",
    "analysis",
    "fit",
    "kinds",
    "hand",
    "play",
    "classroom",
]
DEFAULT_PERIODS = 250
MOST_SIDE_BY_SIDE = 6  # more plots, or columns of fits, cannot be read
_FINEST_DRAG = 0.01


@dataclass(frozen=True)
class Selection:
    """The part of the data that is shown."""

    treatment: str = ""
    level: tuple[str, str] | None = None  # a factor and its value
    group: str | None = None
    each_group: bool = False  # with no group picked: small multiples, not the pooled treatment


@dataclass(frozen=True)
class Scenario:
    game: AnyGame
    population: Population
    counts: str | None = None
    unedited: AnyGame | None = None  # the game as it was opened, once its payoffs differ
    home_made: bool = False  # the game was made, or its moves were changed, in the editor
    typed: TypedGame | None = None  # in the editor, while it is no game of numbers yet
    arrangement: Arrangement = field(default_factory=Arrangement)
    matrix: MatrixSettings = field(default_factory=MatrixSettings)
    rule: str = next(iter(RULES))
    beside: tuple[str, ...] = ()  # further rules, shown side by side
    settings: tuple[tuple[str, float], ...] = ()
    periods: Periods = DEFAULT_PERIODS
    seed: SeedNumber = 0
    runs: Runs = 100
    interventions: tuple[Intervention, ...] = ()  # in order of period
    pinned: Annotated[tuple[Pinned, ...], Meta(max_length=MAX_PINNED)] = ()
    subject: Slot = 0  # whose start the controls show, when each has their own
    view: ViewName = "paths"
    measure: Measure = "probabilities"
    so_far: bool = False  # the paths end at the cursor
    experiment: Experiment | None = None
    show_of_hands: Hands = ()  # as typed. It outlasts the open data that is made from it.
    selection: Selection = field(default_factory=Selection)
    scoring: Scoring = field(default_factory=Scoring)
    space: SpaceSettings = field(default_factory=SpaceSettings)
    equilibria: EquilibriaSettings = field(default_factory=EquilibriaSettings)
    steps: StepsSettings = field(default_factory=StepsSettings)
    responses: ResponsesSettings = field(default_factory=ResponsesSettings)
    payoffs: PayoffsSettings = field(default_factory=PayoffsSettings)
    qre: QreSettings = field(default_factory=QreSettings)
    levels: LevelsSettings = field(default_factory=LevelsSettings)
    analysis: AnalysisSettings = field(default_factory=AnalysisSettings)
    fit: FitSettings = field(default_factory=FitSettings)
    kinds: KindsSettings = field(default_factory=KindsSettings)
    hand: HandSettings = field(default_factory=HandSettings)
    play: PlaySettings = field(default_factory=PlaySettings)
    classroom: ClassroomSettings = field(default_factory=ClassroomSettings)

    def __post_init__(self) -> None:
        """Where each treatment has its own game, `game` is always that of the one picked."""
        game = dict(self.treatment_games).get(self.selection.treatment, self.game)
        if game != self.game:
            object.__setattr__(self, "unedited", self._unedited_beside(game))
            object.__setattr__(self, "game", game)

    @classmethod
    def of(cls, game: AnyGame) -> Self:
        start = Population(tuple(game.uniform().tolist()))
        return cls(game, start).with_usual_cents(Conditions.cents)

    def with_usual_cents(self, before: int) -> Self:
        """A rate that is not the one usual `before` is the user's own, and stays."""
        play, classroom, cents = self.play, self.classroom, usual_cents(self.game)
        if play.setup.cents == before:
            play = replace(play, setup=replace(play.setup, cents=cents))
        if classroom.setup.cents == before:
            classroom = replace(classroom, setup=replace(classroom.setup, cents=cents))
        return replace(self, play=play, classroom=classroom)

    @property
    def tree(self) -> Game:
        """Its game, for work that needs nodes or leaves."""
        return as_tree(self.game, "Showing or editing nodes")

    @property
    def treatment_games(self) -> TreatmentGames:
        return self.experiment.games if self.experiment else ()

    @property
    def restorable(self) -> AnyGame | None:
        """What "Restore payoffs" goes back to. A home-made game was never opened, so it has none.

        Files of format 1 do not mark one. There it shows by a first draft that pays nothing.
        """
        first = self.unedited
        is_blank = isinstance(first, Game) and not first.payoff_table.any()
        return None if self.home_made or is_blank or self.treatment_games else first

    @property
    def is_simultaneous(self) -> bool:
        return len(self.game.players) > 1 and table_leaves(self.tree) is not None

    @property
    def form(self) -> GameForm:
        """A tree that was laid out by hand is shown until the table is asked for."""
        is_table = self.is_simultaneous and not self.arrangement.places
        return self.matrix.form or ("table" if is_table else "tree")

    @property
    def rules(self) -> tuple[str, ...]:
        wanted = (name for name in RULES if name in self.beside and name != self.rule)
        others = (name for name in wanted if not RULES[name].why_not(self.game))
        return (self.rule, *others)[:MOST_SIDE_BY_SIDE]

    @property
    def draws(self) -> bool:
        return any(map(self.population.draws_with, self.rules))

    @property
    def parameters(self) -> list[Parameter]:
        return list(parameters_of(self.rules).values())

    def setting(self, parameter: Parameter) -> float:
        return dict(self.settings).get(parameter.name, parameter.default)

    @property
    def grain(self) -> float:
        """By how much an intervention moves a probability, at the least."""
        stepped = STEP in RULES[self.rule].parameters
        return max(self.setting(STEP) if stepped else 0.0, _FINEST_DRAG)

    @property
    def edited_subject(self) -> int:
        return min(self.subject, self.population.subjects * self.game.seats_a_role - 1)

    @property
    def edited_start(self) -> Profile:
        population = self.population
        each = population.mode == "each"
        return population.own_start(self.edited_subject) if each else population.start

    @property
    def simulation(self) -> Simulation:
        return Simulation(
            self.game,
            self.rules,
            self.settings,
            self.population,
            self.periods,
            self.seed,
            self.runs,
            self.interventions,
        )

    @property
    def comparison(self) -> "Comparison | None":
        if self.experiment is None:
            return None
        treatment, level = self.selection.treatment, self.selection.level
        wanted = list(dict.fromkeys((*self.rules, *PAPER_RULES)))[:MOST_SIDE_BY_SIDE]
        rules = tuple(name for name in RULES if name in wanted)
        asked = self.settings, self.scoring, self.seed, rules
        from core.analysis.comparison import Comparison

        return Comparison(self.experiment, treatment, level, *asked)

    def with_game(self, game: AnyGame) -> Self:
        """Periods stay, and rules that can. The start, the counted action and the data cannot."""
        others = [own.unfitted() for own in self.population.others_in(game)]
        population = replace(self.population, start=tuple(game.uniform().tolist()), own_starts=())
        fresh = replace(self.with_experiment(None), game=game, unedited=None, counts=None)
        if RULES[self.rule].why_not(game):
            fresh = replace(fresh, rule=next(iter(RULES)))
        fresh = replace(fresh, interventions=(), pinned=(), hand=HandSettings(), typed=None)
        fresh = replace(fresh, arrangement=Arrangement(), home_made=False, steps=StepsSettings())
        fresh = replace(fresh, population=population, matrix=replace(self.matrix, form=None))
        fresh = fresh.with_usual_cents(usual_cents(self.unedited or self.game))
        fresh = replace(fresh, show_of_hands=self.show_of_hands if game == self.game else ())
        return replace(fresh, equilibria=EquilibriaSettings()).with_others(others)

    def with_payoff(self, leaf: int, player: int, payoff: Fraction) -> Self:
        return self.with_payoffs_of(self.tree.with_payoff(leaf, player, payoff))

    def with_payoffs_of(self, game: AnyGame) -> Self:
        """For a game with the same moves, so that the start and the data stay.

        Data without roles needs a symmetric game, so there a change holds for every player.
        """
        if game == self.game:
            return self
        experiment = self.experiment
        if experiment and experiment.one_role and isinstance(game, Game):
            game = mirrored(self.tree, game)
            if not is_symmetric(game):
                raise InputError(
                    "The open data has no roles, so the game must stay symmetric. Close the data "
                    "first."
                )
        experiment = experiment and experiment.with_game_of(self.selection.treatment, game)
        return replace(self, game=game, unedited=self._unedited_beside(game), experiment=experiment)

    def _unedited_beside(self, game: AnyGame) -> AnyGame | None:
        unedited = self.unedited or self.game
        is_as_opened = game == unedited
        if isinstance(game, Game) and isinstance(unedited, Game):
            is_as_opened = game.leaf_payoffs == unedited.leaf_payoffs
        return None if is_as_opened else unedited

    def with_own_games(self, own: bool) -> Self:
        """Every treatment gets the game that is shown: a copy of its own, or one for all."""
        assert self.experiment is not None
        if any(game.seats_a_role != self.game.seats_a_role for _, game in self.treatment_games):
            raise InputError("The treatments differ in their number of players, so in their game.")
        games = tuple((name, self.game) for name in self.experiment.treatments) if own else ()
        return replace(self, experiment=replace(self.experiment, game=self.game, games=games))

    def with_experiment(self, experiment: Experiment | None) -> Self:
        if experiment is None:
            return replace(self, experiment=None, selection=Selection())
        return replace(self, experiment=experiment, selection=Selection(experiment.treatments[0]))

    def with_setting(self, name: str, value: float) -> Self:
        return replace(self, settings=tuple(sorted({**dict(self.settings), name: value}.items())))

    def with_population(self, **changes: Any) -> Self:
        return replace(self, population=replace(self.population, **changes))

    def with_others(self, others: Sequence[Learners], spare: int = 0) -> Self:
        """The population grows until it holds them, and `spare` more in each role."""
        roles = range(len(self.game.players))
        most = max(
            (sum(o.count for o in others if o.player in (None, at)) for at in roles), default=0
        )
        needed = min(ceil((most + spare) / self.game.seats_a_role), MAX_SUBJECTS)
        subjects = max(self.population.subjects, needed)
        return self.with_population(others=tuple(others), subjects=subjects)

    def with_selection(self, **changes: Any) -> Self:
        return replace(self, selection=replace(self.selection, **changes))

    def with_scoring(self, **changes: Any) -> Self:
        return replace(self, scoring=replace(self.scoring, **changes))

    def with_view_settings(self, view: ViewName, **changes: Any) -> Self:
        settings: dict[str, Any] = {view: replace(getattr(self, view), **changes)}
        return replace(self, **settings)

    def with_start_mode(self, mode: StartMode) -> Self:
        """Starts that differ need several subjects to differ between."""
        alone = self.population.slots(self.game) == 1 and mode != "common"
        subjects = STRANGERS_A_ROLE if alone else self.population.subjects
        return self.with_population(mode=mode, subjects=subjects)

    def with_intervention(self, period: int, play: Floats, row: int, probability: float) -> Self:
        """`play` is that period's profile, in whose proportions the other actions take the rest."""
        if period == 1 and self.population.mode == "common":
            play = np.array(self.edited_start)  # as set, where the rule has rounded it
        infoset = self.game.row_infoset[row]
        mixture = with_probability(self.game, play, row, probability)[self.game.rows[infoset]]
        return self.with_mixture(period, infoset, mixture)

    def with_mixture(self, period: int, infoset: int, mixture: Floats) -> Self:
        """Everyone plays it in that period, and learns on from it."""
        if period == 1 and self.population.mode == "common":  # or it would override the sliders
            start = np.array(self.edited_start)
            start[self.game.rows[infoset]] = mixture
            return self.with_start_profile(start)
        made = {(old.period, old.infoset): old for old in self.interventions}
        made[period, infoset] = Intervention(period, infoset, tuple(mixture.tolist()))
        return replace(self, interventions=tuple(made[key] for key in sorted(made)))

    def with_start(self, row: int, probability: float) -> Self:
        changed = with_probability(self.game, np.array(self.edited_start), row, probability)
        return self.with_start_profile(changed)

    def with_start_profile(self, profile: Floats) -> Self:
        start, population = tuple(profile.tolist()), self.population
        if population.mode != "each":
            return self.with_population(start=start)
        slots = max(population.slots(self.game), len(population.own_starts))
        starts = [population.own_start(slot) for slot in range(slots)]
        starts[self.edited_subject] = start
        return self.with_population(own_starts=tuple(starts))
