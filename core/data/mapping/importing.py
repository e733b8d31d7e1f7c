"""From a lab's files and a mapping to an experiment, or to all that stands in its way."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from core.arrays import Ints
from core.data.choices import read_choices
from core.data.columns import first_rows, rows_of
from core.data.doubts import refuse_doubts
from core.data.experiment import Experiment
from core.data.formats.lab_files import LabFile
from core.data.labels import find_name, row_keys, whole_number
from core.data.letter_case import has_case_twins, with_letter_case
from core.data.loading import read_experiment
from core.data.mapping.conversion import (
    pair_up,
    select_columns,
    translate,
    without_reshuffled_seats,
)
from core.data.mapping.mapping import PARTNER, Mapping
from core.data.mapping.meanings import Value, actions_of, values_in
from core.data.mapping.personal_sources import personal_sources, with_personal_filters
from core.data.mapping.whole_match import whole_match_columns, whole_match_message
from core.data.payoff_check import PayoffsDiffer, check_payoffs
from core.data.personal import without_personal
from core.data.records import by_name_or_number, check_records
from core.data.sheet import FIELDS, CellError, Sheet
from core.errors import InputError, listed, quoted
from core.game.kinds import AnyGame
from core.game.symmetry import is_symmetric
from core.game.tree import Game
from core.jobs import checkpoint

MOST_PROBLEMS = 200
_MOST_KINDS = 12  # of wrong cells. Finding each takes a pass over the rows.


@dataclass(eq=False)
class Imported:
    tables: list[Sheet] = field(default_factory=list)  # in the data format
    values: list[Value] = field(default_factory=list)  # the files' words for roles and choices
    problems: list[str] = field(default_factory=list)  # the first few
    problem_count: int = 0
    experiment: Experiment | None = None
    summary: str = ""
    has_small_numbers: bool = False  # as choices, and nothing says that they are counts
    has_personal: bool = False  # which was left out
    has_case_twins: bool = False  # treatments or groups that differ only in letter case
    other_payoffs: PayoffsDiffer | None = None  # the problems are rows that contradict the game

    @property
    def notes(self) -> tuple[str, ...]:
        own = (note for table in self.tables for note in table.notes)
        return self.experiment.notes if self.experiment else tuple(own)

    def refuse(self, message: str) -> None:
        self.problems.append(message)
        self.problem_count += 1

    def refuse_rows(self, table: Sheet, rows: Ints, column: str, cause: str) -> None:
        """A {} in `cause` stands for the cell."""
        self.problem_count += len(rows)
        for row in rows[: max(MOST_PROBLEMS - len(self.problems), 0)].tolist():
            cell = quoted(table.columns[column][row]) if column in table.columns else ""
            self.problems.append(str(table.error(row, column, cause.replace("{}", cell, 1))))


def import_files(
    files: Sequence[LabFile], mapping: Mapping, game: AnyGame | None, counts: str | None = None
) -> Imported:
    """Without a game, only what holds for any game is checked, and there is no experiment."""
    result, selected = Imported(), []
    mapping = with_personal_filters(mapping, files)
    for file in files:
        try:
            selected.append(
                select_columns(file.table(mapping.table), mapping, game, alone=len(files) == 1)
            )
        except InputError as error:
            result.refuse(str(error))
    result.has_case_twins = has_case_twins(selected)
    for own in (selected := with_letter_case(selected, mapping.letter_case)):
        try:
            table, torn = pair_up(translate(own, mapping, game))
            table = without_reshuffled_seats(table, game)
            if shared := whole_match_columns(pair_up(own)[0], mapping):
                message = whole_match_message(own, shared)
                if game or shared[1:]:
                    result.refuse(message)
                else:  # in some games only one of them moves
                    table = replace(table, notes=(*table.notes, message))
        except InputError as error:
            result.refuse(str(error))
            continue
        if len(files) > 1:
            table = replace(table, notes=tuple(f"{own.name}: {note}" for note in table.notes))
        result.tables.append(table)
        checkpoint()
        if isinstance(game, Game):
            _check_fit(table, mapping, game, result)
        _check_rows(table, result, mapping.letter_case == "ask" and result.has_case_twins)
        result.refuse_rows(table, torn, PARTNER, "the partner's own row names someone else.")
    if game:
        result.values = values_in(selected, mapping, game)
    if result.tables:
        result.summary = _summary(result.tables)
        if not mapping.keep_personal:
            result.tables, note = _without_personal(result.tables, files, mapping)
            result.has_personal = bool(note)
    if game and not result.problems:
        try:
            experiment = read_experiment(tuple(result.tables), game, counts)
            result.has_small_numbers = any(d.about == "small counts" for d in experiment.doubts)
            refuse_doubts(experiment, mapping.small_counts)
            result.experiment = check_payoffs(experiment, mapping.payoffs)
        except PayoffsDiffer as error:
            result.problems, result.problem_count = list(error.rows), error.count
            result.other_payoffs = error
        except InputError as error:
            for table in result.tables:
                _list_cells(table, game, counts, result)
            if not result.problems:
                result.refuse(str(error))
    is_explained = mapping.small_counts or mapping.actions or result.has_small_numbers
    if isinstance(game, Game) and result.problems and not (is_explained or result.other_payoffs):
        _explain_small_numbers(game, result)
    return result


def _without_personal(
    tables: list[Sheet], files: Sequence[LabFile], mapping: Mapping
) -> tuple[list[Sheet], str]:
    """A filter may leave too few subjects to judge by, and a match's row has several."""
    if not mapping.filters and not mapping.has_match_rows:
        return without_personal(tables)
    titles = {title.casefold(): title for table in tables for title in table.columns}
    others = {folded for folded, title in titles.items() if title not in FIELDS}
    return without_personal(tables, [titles[t] for t in personal_sources(files, mapping, others)])


def _explain_small_numbers(game: Game, result: Imported) -> None:
    """They come first, since data of another game is the likeliest cause of the other problems."""
    if not result.tables or not game.infosets:
        return
    table = result.tables[0]
    with suppress(InputError):
        for doubt in read_choices(table, game, np.zeros_like(table.lines), None).doubts:
            result.has_small_numbers = True
            result.problems.insert(0, doubt.question)
            result.problem_count += 1


def _check_fit(table: Sheet, mapping: Mapping, game: Game, result: Imported) -> None:
    """Signs that the data is of another game."""
    labels = table.columns["choice"].labels
    names = actions_of(game, None)
    known = np.ones(len(table.lines), dtype=bool)
    if role := table.columns.get("role"):
        players = game.player_names
        known = role.where(not x or by_name_or_number(x, players) is not None for x in role.labels)
        cause = f"unknown role {{}}. This game has {listed([quoted(name) for name in players])}."
        result.refuse_rows(table, np.flatnonzero(~known), "role", cause)
    if any(each.means in names for each in mapping.actions):  # then a number left over is a code
        left = table.columns["choice"].where(find_name(text, names) is None for text in labels)
        cause = "{} is no action of this game, and has not been given a meaning."
        result.refuse_rows(table, np.flatnonzero(left & known), "choice", cause)
    if "role" not in table.columns and not is_symmetric(game):
        result.refuse(
            f"{table.name}: no column is chosen for role, and the game is not symmetric. "
            "Choose one, or pick the data's own game."
        )


def _check_rows(table: Sheet, result: Imported, case_is_open: bool) -> None:
    before = result.problem_count
    for title in FIELDS[:6]:
        if column := table.columns.get(title):
            result.refuse_rows(table, np.flatnonzero(~column.filled), title, "the cell is empty.")
    period = table.columns["period"]
    broken = period.where(bool(label) and whole_number(label) is None for label in period.labels)
    result.refuse_rows(table, np.flatnonzero(broken), "period", "{} is not a whole number.")
    if result.problem_count == before:
        keys = row_keys([table], "treatment", "group", "period", "subject", "role", "infoset")
        again = np.flatnonzero(first_rows(keys)[keys] != np.arange(len(keys)))
        cause = "subject {} already has a row in this period and group."
        if case_is_open:
            cause += " Do treatments or groups that differ only in letter case belong apart?"
        result.refuse_rows(table, again, "subject", cause)


def _list_cells(table: Sheet, game: AnyGame, counts: str | None, result: Imported) -> None:
    """The checks stop at a wrong cell. The rows like it are set aside, and they run again."""
    for _ in range(_MOST_KINDS):
        try:
            check_records((table,), game, counts)
            return
        except CellError as error:
            keys = row_keys([table], "period" if error.column == "period" else "role", error.column)
            alike = keys == keys[error.row]
            result.refuse_rows(table, np.flatnonzero(alike), error.column, error.cause)
            if alike.all():
                return
            table = rows_of(table, ~alike)
        except InputError:
            return


def _summary(tables: Sequence[Sheet]) -> str:
    counts = {
        "row": sum(len(table.lines) for table in tables),
        "subject": row_keys(tables, "treatment", "group", "subject").max() + 1,
        "group": row_keys(tables, "treatment", "group").max() + 1,
        "period": row_keys(tables, "period").max() + 1,
        "treatment": row_keys(tables, "treatment").max() + 1,
    }
    return ", ".join(f"{n:,} {noun}{'s' if n != 1 else ''}" for noun, n in counts.items()) + "."
