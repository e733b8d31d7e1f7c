"""A checked experiment: who met whom, and chose what."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Literal

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.data.payoff_titles import is_earnings
from core.data.sheet import Column, Origin, Sheet
from core.data.treatment_games import TreatmentGames
from core.errors import InputError
from core.game.action_sets import ActionSets
from core.game.kinds import AnyGame
from core.game.tree import Game, as_tree
from core.settings import one_of

MAX_FACTOR_LEVELS = 40
REHEARSAL = "This is a rehearsal: its students are made up."
SYNTHETIC = "synthetic"
EVERYONE = "everyone"  # as a match: the whole group met, each the mean of the others
# The column that says who made a choice. Only people count, unless a filter on it says otherwise.
WHO, HUMAN, BOT, DEFAULT, ANYONE = "who", "human", "bot", "default", "anyone"
_SCORED = {HUMAN: "People", ANYONE: "People and bots"}
ONLY_PEOPLE = "Only people's choices are scored, not those of bots or default moves."


@dataclass(frozen=True)
class Doubt:
    about: Literal["small counts", "letter case", "missing player", "chance", "opponents", "groups"]
    note: str  # what was assumed
    question: str  # the refusal of a file that is opened
    treatment: str = ""  # if it is about only one


@dataclass(frozen=True, eq=False)
class ChanceMoves:
    draws: tuple[tuple[str, ...], ...]  # each is the labels of chance's moves, in order
    codes: Ints  # (periods, matches), into the draws


@dataclass(frozen=True, eq=False)
class Group:
    """An independent group. A subject has a slot in each role that they played, and one name."""

    treatment: str
    label: str
    choices: Floats  # (periods, actions, slots); NaN where there is no record
    rows: Ints  # (periods, information sets, slots): where each record's factors stand
    # In a game of numbers, `seats` is the `members` of `Crowds`, with a seat for each player.
    seats: Ints | None  # the complete matches, as a `Matching` gives them; -1 for one with no row
    counted: Bools  # like `choices`: the records that a filter lets through
    subjects: tuple[tuple[str, ...], ...]  # for each player, the name of the subject in each slot
    why_no_replay: str = ""
    as_played: tuple[int, ...] = ()  # the players whose rows are only the moves that they made
    chance: ChanceMoves | None = None
    everyone: bool = False  # against everyone, so that `seats` has a match for each subject
    stood_in: Bools | None = None  # like `choices`: the records of bots and default moves
    hands: Ints | None = None  # (periods, actions) of a show of hands: its one slot is no person
    # If opponents have no ids: the group with stand-ins in further slots, for predictions only.
    opponents: "Group | None" = None
    cases: Ints | None = None  # (periods, slots): of the others' statistic, in place of stand-ins
    cases_of: str = ""  # the column that gave them

    @property
    def periods(self) -> int:
        return len(self.choices)

    @cached_property
    def people(self) -> Ints:
        """Shape (players, slots): the same number in all of a subject's slots; -1 if unused."""
        people = np.full((len(self.subjects), self.choices.shape[2]), -1)
        numbers: dict[str, int] = {}
        for player, names in enumerate(self.subjects):
            people[player, : len(names)] = [numbers.setdefault(n, len(numbers)) for n in names]
        return people

    @property
    def own(self) -> Bools:
        """Like `choices`: the records that people made themselves, whatever the filter."""
        recorded = ~np.isnan(self.choices)
        return recorded if self.stood_in is None else recorded & ~self.stood_in

    @cached_property
    def first_choices(self) -> Floats:
        """Shape (actions, slots); NaN where a subject never chose. A default move comes last."""
        first = np.argmax(self.own.astype(np.int8) + ~np.isnan(self.choices), axis=0)
        return np.take_along_axis(self.choices, first[None], axis=0).squeeze(0)


@dataclass(frozen=True, eq=False)
class Experiment:
    game: ActionSets  # with `games`, it stands only for their moves: see `played_in`
    name: str
    groups: tuple[Group, ...]
    factors: dict[str, Column]
    notes: tuple[str, ...]  # how the files were read
    one_role: bool = False
    tables: tuple[Sheet, ...] = ()  # kept to be read again for another game or counted action
    doubts: tuple[Doubt, ...] = ()
    who: Annotated[
        str, one_of("Who", 'Whose choices are scored, if a column "who" marks bots.', _SCORED)
    ] = HUMAN
    games: TreatmentGames = ()  # one for every treatment, or none if all have `game`

    def played_in(self, treatment: str) -> "Experiment":
        """With that treatment's game. Treatments that have games of their own are left out."""
        return self._by_treatment[treatment] if self.games else self

    @cached_property
    def _by_treatment(self) -> dict[str, "Experiment"]:
        """Made once, since requests are told apart by the identity of their experiment."""
        groups: dict[str, list[Group]] = {name: [] for name, _ in self.games}
        for group in self.groups:
            groups[group.treatment].append(group)
        return {
            name: replace(self, game=game, groups=tuple(groups[name]), games=())
            for name, game in self.games
        }

    def with_game_of(self, treatment: str, game: AnyGame) -> "Experiment":
        """The game has the same moves. Treatments that share their game all get it."""
        if not self.games:
            return replace(self, game=game)
        return replace(self, games=tuple({**dict(self.games), treatment: game}.items()))

    @property
    def tree(self) -> Game:
        """Its game, for work that needs nodes or leaves."""
        return as_tree(self.game, "This analysis")

    @property
    def origins(self) -> dict[str, Origin]:
        """By the name of each file. All have the same mapping."""
        return {table.name: table.origin for table in self.tables}

    @cached_property
    def treatments(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(group.treatment for group in self.groups))

    @property
    def synthetic(self) -> bool:
        return any(map(is_synthetic, self.treatments))

    @property
    def is_rehearsal(self) -> bool:
        return REHEARSAL in self.notes and all(map(is_synthetic, self.treatments))

    def levels(self) -> list[tuple[str, str]]:
        """The (factor, level) pairs worth offering as filters. Payoffs, an outcome, come last."""
        return [
            (factor, level)
            for factor in sorted(self.factors, key=is_earnings)
            if 1 < len(self.factors[factor].labels) <= MAX_FACTOR_LEVELS
            for level in self.levels_of(factor)
        ]

    def levels_of(self, factor: str) -> list[str]:
        labels = self.factors[factor].labels
        return [*labels, ANYONE] if factor == WHO and self.leaves_out_bots else labels

    @cached_property
    def leaves_out_bots(self) -> bool:
        return self.who == HUMAN and human_rows(self.factors) is not None

    def scoring(self, who: str) -> "Experiment":
        """With the choices of `HUMAN`s counted, as they are at first, or those of `ANYONE`."""
        if who != ANYONE or not self.leaves_out_bots:
            return self
        notes = tuple(note for note in self.notes if note != ONLY_PEOPLE)
        return replace(self, groups=tuple(self.select(None, (WHO, ANYONE))), notes=notes, who=who)

    def select(self, treatment: str | None, level: tuple[str, str] | None = None) -> list[Group]:
        """A filter changes which records count, never who is replayed."""
        groups = [group for group in self.groups if treatment in (None, group.treatment)]
        if level is not None and level[0] == WHO and self.leaves_out_bots:
            groups = [replace(g, counted=~np.isnan(g.choices), stood_in=None) for g in groups]
        if level is not None and level[1] in (column := self.factors[level[0]]).labels:
            wanted = column.codes == column.labels.index(level[1])
            groups = [counting_only(self.game, group, wanted) for group in groups]
        return [group for group in groups if group.counted.any()]


def require_individuals(groups: Iterable[Group], work: str) -> None:
    if any(group.hands is not None for group in groups):
        raise InputError(
            f"{work} needs each person's own choices, and a show of hands has only their counts."
        )


def counting_only(game: ActionSets, group: Group, rows: Bools) -> Group:
    return replace(group, counted=group.counted & rows[group.rows][:, list(game.row_infoset)])


def with_people_only(game: ActionSets, group: Group, human: Bools) -> Group:
    people = counting_only(game, group, human)
    return replace(people, stood_in=group.counted & ~people.counted)


def human_rows(factors: dict[str, Column]) -> Bools | None:
    """None unless the column `who` tells people from others. An empty cell is a person's."""
    column = factors.get(WHO)
    kinds = [label.casefold() or HUMAN for label in column.labels] if column else []
    if column is None or not {HUMAN} < set(kinds) <= {HUMAN, BOT, DEFAULT}:
        return None
    return column.where(kind == HUMAN for kind in kinds)


def numbered_subjects(game: ActionSets, slots: int) -> tuple[tuple[str, ...], ...]:
    """Names for made-up subjects, who each keep one role."""
    starts = range(0, len(game.players) * slots, slots)
    return tuple(tuple(str(start + slot + 1) for slot in range(slots)) for start in starts)


def is_synthetic(treatment: str) -> bool:
    return SYNTHETIC in treatment.casefold()
