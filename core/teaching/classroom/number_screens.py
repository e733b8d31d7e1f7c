"""What a phone is told of a game of numbers. The host works out every payoff that it shows."""

from typing import Any

from core.errors import InputError
from core.game.formula.game import NumberGame
from core.game.formula.others import statistic_of
from core.game.formula.syntax import TIED
from core.game.formula.values import number_values
from core.teaching.play.number_words import counts_ties, grid_text, others_title, payoff_lines


def numbers_screen(game: NumberGame) -> dict[str, Any]:
    statistic, step = statistic_of(game), float(game.grid.step)
    others = statistic.cases[statistic.name]
    return {
        "players": game.player_count,
        "grid": grid_text(game),
        "payoff": payoff_lines(game),
        "own": {"low": float(game.grid.low), "high": float(game.grid.high), "step": step},
        "others": {"low": float(others[0]), "high": float(others[-1]), "step": step},
        "others_title": others_title(game),
        "counts_ties": counts_ties(game),
    }


def payoffs_against(game: NumberGame, others: int, tied: int) -> list[float]:
    """Of each own number. `others` counts steps from the statistic's lowest value."""
    table = number_values(game).table
    ties = game.player_count - 1 if game.formula.uses(TIED) else 1  # cases for each value
    if others >= table.shape[1] // ties or tied > ties:
        raise InputError("The others cannot choose so in this game.")
    payoffs: list[float] = table[:, others * ties + max(tied, 1) - 1].tolist()
    return payoffs
