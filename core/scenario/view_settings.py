"""What the user has set in each view."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta

from core.analysis.msd import Initial
from core.analysis.request import TableName
from core.fitting.mixture.limits import MOST_KINDS, USUAL_KINDS
from core.fitting.study import Anchor, Method
from core.game.kinds import AnyGame
from core.settings import Index, Share, about, one_of
from core.simulate.engine import MAX_PERIODS, Intervention, Runs
from core.simulate.population import Population, Profile, Slot
from core.simulate.randomness import SeedNumber
from core.solve.levels import DEFAULT_MAX_LEVEL, MAX_LEVEL, MOST_TAU
from core.solve.qre_equations import Form
from core.teaching.classroom.setup import ClassSetup
from core.teaching.homework.score import Predicted
from core.teaching.play.session import Session, Setup

GameForm = Literal["tree", "table"]
Layer = Literal["equilibria", "pareto", "paths", "qre", "observed"]
Shading = Literal["time", "ends", "replies", "motion"]
Page = Literal["play", "estimates", "groups", "subjects"]
MAX_PINNED = 4


@dataclass(frozen=True)
class MatrixSettings:
    form: GameForm | None = None  # None is the table for a simultaneous game, and else the tree
    best_replies: bool = False  # underlined


@dataclass(frozen=True)
class SpaceSettings:
    turn: Annotated[float, Meta(ge=-360, le=360)] = 32.0  # degrees about the upright axis
    tilt: Annotated[float, Meta(ge=0, le=90)] = 24.0  # degrees above the horizontal
    hidden: tuple[Layer, ...] = ()
    shading: Shading = "time"  # what the slice shows
    axis: Annotated[int, Meta(ge=0, le=2)] = 2  # of the cube, held at `level` on the slice
    level: Share = 0.5
    alike: bool = True  # in the triangles of a symmetric game, a click sets everyone's start
    means: bool = False  # the triangles also show the mean of the play so far


@dataclass(frozen=True)
class EquilibriaSettings:
    profile: Profile | None = None  # the one under study; uniform play until it is set
    per_player: bool = False
    trembles: tuple[Fraction, ...] = ()  # one for each player; none is no trembling
    picked_set: Index | None = 0  # shown on the tree in place of `profile`, and following edits
    shown: Literal["sets", "trembles"] | None = None  # None is "trembles" if anyone trembles
    # Information sets, each with a probability for its nodes. They count only off the path.
    beliefs: tuple[tuple[Index, tuple[Share, ...]], ...] = ()
    belief_node: Index | None = None  # whose belief the slider sets; None is the first

    @property
    def page(self) -> str:
        return self.shown or ("trembles" if any(self.trembles) else "sets")

    def trembles_of(self, players: int) -> tuple[Fraction, ...]:
        return self.trembles or (Fraction(0),) * players


@dataclass(frozen=True)
class ResponsesSettings:
    point: tuple[Share, Share] = (0.5, 0.5)  # each player's probability of the counted action


@dataclass(frozen=True)
class PayoffsSettings:
    shown: Literal["space", "first-mover"] = "space"
    pair: tuple[int, int] | None = None  # the players across and up; None is the pairs side by side
    commitment: Fraction = Fraction(1, 2)  # the first mover's probability of the counted action


@dataclass(frozen=True)
class QreSettings:
    form: Form = "strategic"
    lam: Annotated[float, Meta(ge=0)] = 1.0
    crossing: Index = 0  # which of the points with this lambda, where the branch folds
    logarithmic: bool = False  # the lambda axis


@dataclass(frozen=True)
class LevelsSettings:
    shown: Literal["levels", "mixture"] = "levels"  # the paper's Table 3, or its Table 4
    highest: Annotated[int, about("Highest level", "The last level to show.", 3, MAX_LEVEL)] = (
        DEFAULT_MAX_LEVEL
    )
    periods: str | None = None  # that the mixture is fitted to; None splits them as Table 4 does
    # The rest is for a game of numbers.
    zero: Annotated[
        Literal["uniform", "number", "start"],
        one_of(
            "Level 0",
            "What level 0 picks. Every higher level builds on it.",
            {"uniform": "Uniform", "number": "One number", "start": "The drawn start"},
        ),
    ] = "uniform"
    # The grid's nearest to it counts, and None is its highest.
    number: Annotated[float, Meta(ge=-1e9, le=1e9)] | None = None
    tau: Annotated[
        float, about("Mean level", "The Poisson mean of a cognitive hierarchy.", 0, MOST_TAU)
    ] = 1.5


@dataclass(frozen=True)
class AnalysisSettings:
    """The treatment and factor are the Data view's."""

    table: TableName = "outcomes"
    every_treatment: bool = False
    by: str | None = None  # a factor whose levels are shown apart
    periods: str = "all"  # as core.analysis.observed reads it
    # "alike" is the paper's treatment that is named like the chosen one, or all without data.
    published: Literal["alike", "all", "one", "hidden"] = "alike"
    published_treatment: str = ""  # for "one"


@dataclass(frozen=True)
class FitSettings:
    model: str | None = None  # whose details stand beside the ranking
    shown: Page = "play"
    pooled: bool = False  # all treatments as one, if there are several
    method: Method = "likelihood"  # of the estimates; a ranking is always by likelihood
    initial: Annotated[
        Initial | None,
        one_of(
            "Start",
            "Where the rules start. Automatic: at each subject's own first choice, or at "
            "their mean if every first choice is pure.",
            {
                None: "Automatic",
                "observed": "Own first choice",
                "mean": "Mean first choice",
                "uniform": "Uniform play",
            },
        ),
    ] = None
    anchor: Annotated[
        Anchor | None,
        one_of(
            "Anchor",
            "Whether a rule moves toward each subject's own choice before it learns, by a fitted "
            "weight. Automatic: fitted for frequencies and in Kinds, else off.",
            {None: "Automatic", "fitted": "Fitted", "off": "Off"},
        ),
    ] = None
    mixture: Annotated[
        bool,
        one_of(
            "Mixture",
            "Whether a mixture of kinds of learner is ranked too. That takes longer.",
            {False: "Left out", True: "Ranked"},
        ),
    ] = False


@dataclass(frozen=True)
class KindsSettings:
    """The start and the anchor are the Fit view's."""

    models: Annotated[tuple[str, ...], Meta(max_length=MOST_KINDS)] = USUAL_KINDS
    count: Annotated[int, Meta(ge=0, le=MOST_KINDS)] = 0  # 0 lets the held-out score decide
    started: bool = False  # the fit is long, so the first one waits to be asked for
    shown: Literal["shares", "estimates", "subject", "own"] = "shares"
    subject: Index | None = None  # a place in the mixture's subjects
    row: Index = 0  # of the action that is plotted, if it is one of theirs


@dataclass(frozen=True)
class HandSettings:
    infoset: int = 0  # whose arithmetic is shown
    subject: Slot = 0
    predicting: bool = False
    # The period, from 1, that the guesses go on from.
    guessed_in: Annotated[int, Meta(ge=0, le=MAX_PERIODS)] = 0
    guesses: tuple[tuple[int, str], ...] = ()  # a profile's row, and the number as typed
    revealed: bool = False
    to_first_miss: bool = False  # once revealed, show that player in place of `infoset`
    run: tuple[Predicted, ...] = ()  # the predictions that were marked so far
    finished: bool = False  # then the run's score is shown


@dataclass(frozen=True)
class Pinned:
    """What it takes to compute a run again."""

    rule: str
    population: Population
    settings: tuple[tuple[str, float], ...] = ()
    seed: SeedNumber = 0
    runs: Runs = 1
    interventions: tuple[Intervention, ...] = ()
    payoffs: tuple[tuple[int, int, str], ...] = ()  # edits: the leaf, the player, an exact number
    game: AnyGame | None = None  # a game of numbers, with its own players and parameters


@dataclass(frozen=True)
class PlaySettings:
    setup: Setup = field(default_factory=Setup)  # for the next session
    session: Session | None = None
    setting_up: bool = False  # the set-up is shown, though there is a session
    role: int = 0  # whose feedback is shown, of several roles


@dataclass(frozen=True)
class ClassroomSettings:
    """For the next class. One that is running is in its record, where no undo reaches it."""

    setup: ClassSetup = field(default_factory=ClassSetup)
    results: Annotated[
        Literal["shown", "held"],
        one_of(
            "Results",
            "Whether the projector shows the class's play from the first period on.",
            {"shown": "Shown as they come", "held": "Held back until revealed"},
        ),
    ] = "shown"
