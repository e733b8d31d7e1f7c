"""The tasks “solve this tree” and “strike out”. Their keys are what Steps writes."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

from core.errors import InputError
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.solve.strategies import count_strategies
from core.solve.subgames import has_perfect_information, subgame_roots
from core.teaching.homework.game_text import MOST_CELLS, is_table
from core.teaching.homework.paper import Block, Exercise, Room, Text
from core.teaching.steps.dominance import dominance_steps
from core.teaching.steps.induction import induction_steps
from core.teaching.steps.step import Step

_LINES_A_STEP, _FEWEST_LINES, _MOST_LINES = 2, 6, 30


def tree_exercise(game: AnyGame) -> Exercise:
    if not isinstance(game, Game) or is_table(game):
        raise InputError("The players choose at the same time, so there is no tree to solve.")
    if len(subgame_roots(game)) == 1 and not has_perfect_information(game):
        raise InputError("The tree has no subgame but itself, so backward induction cannot start.")
    steps = induction_steps(game)
    question = (
        "Solve the game by backward induction. For each subgame, say what is played and what it "
        "pays. Then give a subgame perfect equilibrium, with a choice at every move, and its "
        "payoffs."
    )
    narrowed = ""
    if any(step.fork for step in steps):
        question += " Where a subgame has several solutions, say so, and go on with one of them."
        narrowed = "A subgame has several solutions. The key follows one, and others are right too."
    return replace(_exercise("Solve this tree", question, steps), narrowed=narrowed)


def dominance_exercise(game: AnyGame) -> Exercise:
    if not isinstance(game, Game):
        raise InputError("A game of numbers has no table of strategies to strike out.")
    if (cells := prod(count_strategies(game))) > MOST_CELLS:
        raise InputError(f"The strategic form has {cells:,} cells, and the limit is {MOST_CELLS}.")
    steps = dominance_steps(game)
    if not any(step.struck for step in steps):
        raise InputError("No strategy is strictly dominated.")
    question = (
        "Strike out strictly dominated strategies, one after another, until none is left to "
        "strike. Each time, name the strategy or the mixture that dominates. What is left?"
    )
    if not is_table(game):
        question = f"Use the strategic form. {question}"
    return _exercise("Strike out dominated strategies", question, steps)


def _exercise(title: str, question: str, steps: Sequence[Step]) -> Exercise:
    sections: list[Block] = [replace(step.section, stacked=True) for step in steps]
    lines = min(max(_LINES_A_STEP * len(steps), _FEWEST_LINES), _MOST_LINES)
    return Exercise(
        title, (Text(question), Room(lines)), tuple(sections[-1:]), tuple(sections[:-1])
    )
