"""A game of numbers as it is typed in the editor, right or wrong."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fractions import Fraction
from typing import Self

from core.errors import InputError
from core.game.formula.game import Grid, NumberGame
from core.game.formula.syntax import VARIABLES, FormulaError, parse_formula
from core.game.formula.values import number_values
from core.game.typed import exact_text, typed_number

NEW_GAME = NumberGame(
    "",
    3,
    "own * (demand - own - others_sum)",
    Grid(Fraction(0), Fraction(10)),
    (("demand", 20.0),),
)
_FIRST_VALUE = 1.0
_MISSPELT = 0.8  # a name so like a variable's is taken for a typing error, not a parameter


@dataclass(frozen=True)
class TypedGame:
    title: str
    payoff: str
    low: str
    high: str
    step: str
    problem: str = ""  # why it is no game
    span: tuple[int, int] = (0, 0)  # of the characters at fault, as in a `FormulaError`

    @classmethod
    def of(cls, game: NumberGame) -> Self:
        grid = game.grid
        low, high, step = map(exact_text, (grid.low, grid.high, grid.step))
        return cls(game.title, game.payoff, low, high, step)


def read_typed(
    game: NumberGame, typed: TypedGame, values: Mapping[str, float]
) -> NumberGame | TypedGame:
    """The edited game, or what was typed with its problem. `values` are of known parameters."""
    try:
        ends = ("from", typed.low), ("to", typed.high), ("step", typed.step)
        grid = Grid(*(typed_number(text, f"actions, {name}") for name, text in ends))
        used = dict.fromkeys(node.id for node in parse_formula(typed.payoff).names)
        names = [name for name in used if name in values or _can_be_parameter(name)]
        parameters = tuple((name, values.get(name, _FIRST_VALUE)) for name in names)
        if typed.payoff == game.payoff:
            parameters = game.parameters
        edited = replace(
            game, title=typed.title, payoff=typed.payoff, grid=grid, parameters=parameters
        )
        number_values(edited)
    except InputError as error:
        span = error.span if isinstance(error, FormulaError) else range(0)
        return replace(typed, problem=str(error), span=(span.start, span.stop))
    return edited


def _can_be_parameter(name: str) -> bool:
    """Whoever types sum or mean means the others' numbers, and not a slider."""
    is_statistic = name.lower() in ("sum", "mean", "average", "minimum", "maximum")
    return not is_statistic and not get_close_matches(name.lower(), VARIABLES, 1, _MISSPELT)
