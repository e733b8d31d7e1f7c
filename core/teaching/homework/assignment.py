"""An assignment, the tasks that suit its game, and its worksheets and key."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from core.errors import InputError, quoted
from core.game.kinds import AnyGame
from core.jobs import checkpoint, stage, tracked
from core.rules.registry import RULES
from core.rules.rule import Rule
from core.settings import about, checked
from core.simulate.randomness import SeedNumber
from core.teaching.homework.equilibria import equilibria_exercise
from core.teaching.homework.game_text import check_printable, game_blocks
from core.teaching.homework.paper import Block, Exercise, Paper, Text
from core.teaching.homework.periods import check_workable, periods_exercise
from core.teaching.homework.rule_text import settings_text
from core.teaching.homework.runs import student_runs
from core.teaching.homework.solving import dominance_exercise, tree_exercise

Task = Literal["periods", "equilibria", "tree", "dominance"]
TASKS: dict[Task, str] = {
    "periods": "Work these periods",
    "equilibria": "Find these equilibria",
    "tree": "Solve this tree",
    "dominance": "Strike out dominated strategies",
}
MAX_STUDENTS, LONGEST_NAME = 500, 100
_MARKING = (
    "Rounding on the way can move a probability's last decimal by 1. Each sheet's working is at "
    "the end."
)
_SAME_FOR_ALL: dict[Task, Callable[[AnyGame], Exercise]] = {
    "equilibria": equilibria_exercise,
    "tree": tree_exercise,
    "dominance": dominance_exercise,
}


@dataclass(frozen=True)
class Assignment:
    game: AnyGame
    rule: str
    settings: tuple[tuple[str, float], ...] = ()
    tasks: tuple[Task, ...] = ("periods",)
    title: str = "Homework"
    names: tuple[str, ...] = ()  # if there are any, they count the students
    students: Annotated[
        int, about("Students", "How many sheets, if no names are given.", 1, MAX_STUDENTS)
    ] = 20
    periods: Annotated[int, about("Periods", "How many periods each student works.", 1, 8)] = 2
    seed: SeedNumber = 0

    @property
    def learner(self) -> Rule:
        return RULES[self.rule](dict(self.settings))

    @property
    def sheet_names(self) -> tuple[str, ...]:
        return self.names or ("",) * self.students


@dataclass(frozen=True)
class Offer:
    suits: bool
    why: str  # not, or why it is narrowed


def parse_names(pasted: str) -> tuple[str, ...]:
    """One a line. The cells of a row from a spreadsheet make one name."""
    lines = (re.sub(r"[\s\0-\x1f\x7f]+", " ", line).strip() for line in pasted.splitlines())
    names = tuple(filter(None, lines))
    if len(names) > MAX_STUDENTS:
        raise InputError(f"These are {len(names):,} names, and the limit is {MAX_STUDENTS}.")
    if long := next((name for name in names if len(name) > LONGEST_NAME), None):
        raise InputError(
            f"{quoted(long)} is over {LONGEST_NAME} characters long. Give one name a line."
        )
    return names


def offers(assignment: Assignment) -> dict[Task, Offer]:
    """For its game and rule."""
    found: dict[Task, Offer] = {}
    for task in tracked(TASKS):
        try:
            check_printable(game := assignment.game)
            if task == "periods":
                found[task] = Offer(True, check_workable(game, assignment.learner))
            else:
                found[task] = Offer(True, _SAME_FOR_ALL[task](game).narrowed)
        except InputError as error:
            found[task] = Offer(False, str(error))
    return found


def worksheets(assignment: Assignment) -> list[Paper]:
    shared, game = _shared(assignment), game_blocks(assignment.game)
    papers = []
    for number, (name, own) in enumerate(_students(assignment, with_working=False), 1):
        blocks: list[Block] = [
            Text(assignment.title, "title"),
            Text(f"Sheet {number}: {name}" if name else f"Sheet {number}. Name: {'_' * 44}"),
            *game,
        ]
        for at, exercise in enumerate([*own, *shared], 1):
            blocks += [Text(f"{at}. {exercise.title}", "heading"), *exercise.question]
        papers.append(Paper(_foot(assignment, _sheet(number, name)), tuple(blocks)))
    return papers


def answer_key(assignment: Assignment) -> list[Paper]:
    """Each student's answers, then the tasks that are the same for all, and each one's working."""
    shared, has_own = _shared(assignment), "periods" in assignment.tasks
    blocks: list[Block] = [Text(f"{assignment.title}: answer key", "title")]
    blocks += game_blocks(assignment.game)
    if has_own:
        blocks.append(Text(f"1. {TASKS['periods']}", "heading"))
        blocks.append(Text(f"{settings_text(assignment.learner)}. {_MARKING}"))
    workings: list[Paper] = []
    first_with: dict[tuple[Block, ...], int] = {}
    for number, (name, own) in enumerate(_students(assignment, with_working=True), 1):
        for exercise in own:
            sheet = _sheet(number, name)
            blocks += [Text(sheet, "subheading"), *exercise.answer]
            if (first := first_with.setdefault(exercise.question, number)) != number:
                blocks.append(Text(f"The starts ran out, so this is as on sheet {first}.", "note"))
            working = (Text(f"{sheet}: working", "heading"), *exercise.answer, *exercise.working)
            workings.append(Paper(_foot(assignment, f"Key to sheet {number}"), working))
    for at, exercise in enumerate(shared, 1 + has_own):
        blocks.append(Text(f"{at}. {exercise.title}, on every sheet", "heading"))
        blocks += [Text(exercise.narrowed, "note")] if exercise.narrowed else []
        blocks += [*exercise.answer, Text("Working", "subheading"), *exercise.working]
    return [Paper(_foot(assignment, "Answer key"), tuple(blocks)), *workings]


def _sheet(number: int, name: str) -> str:
    return f"Sheet {number}, {name}" if name else f"Sheet {number}"


def _foot(assignment: Assignment, what: str) -> str:
    return f"Seed {assignment.seed} · {what} · {assignment.title}"


def _shared(assignment: Assignment) -> list[Exercise]:
    if not checked(assignment).tasks:
        raise InputError("Pick at least one task.")
    check_printable(assignment.game)
    with stage(0.0, 0.1):
        wanted = (make for task, make in _SAME_FOR_ALL.items() if task in assignment.tasks)
        return [make(assignment.game) for make in wanted]


def _students(assignment: Assignment, with_working: bool) -> Iterator[tuple[str, list[Exercise]]]:
    """Each name, with the exercises that are that student's own."""
    game, rule, names = assignment.game, assignment.learner, assignment.sheet_names
    if "periods" not in assignment.tasks:
        yield from ((name, []) for name in names)
        return
    check_workable(game, rule)
    runs = student_runs(game, rule, assignment.periods, assignment.seed)
    for at, (name, run) in enumerate(zip(names, runs, strict=False)):
        checkpoint(0.1 + 0.9 * at / len(names))
        yield name, [periods_exercise(run, game, with_working)]
