"""The sliders of a game of numbers, and what they and the editor keep of a scenario."""

from dataclasses import replace
from math import floor, log10

from core.errors import InputError
from core.game.formula.game import LARGEST, NumberGame
from core.game.formula.syntax import PLAYERS
from core.rules.parameters import Parameter
from core.scenario.ranges import slider_for
from core.scenario.scenario import Scenario
from core.settings import setting_of
from core.teaching.play.conditions import usual_cents

PLAYER_COUNT = slider_for(
    setting_of(NumberGame, "player_count"),
    (*range(2, 11), 12, 15, 20, 30, 50, 75, 100, 200, 300, 500),
)
_STOPS = 100


def stops_around(value: float) -> tuple[float, ...]:
    """From 0 to a round number that is at least twice the value, and as far below if it is."""
    size = 2 * max(abs(value), 1e-9) if value else 10
    unit = 10.0 ** floor(log10(size))
    top = min(next(times * unit for times in (1, 2, 5, 10) if times * unit >= size), LARGEST)
    counts = range(-_STOPS if value < 0 else 0, _STOPS + 1)
    return tuple(float(f"{top * count / _STOPS:.10g}") for count in counts)


def with_number(game: NumberGame, name: str, text: str) -> NumberGame:
    """`name` is a parameter's, or "players"."""
    if name == PLAYERS:
        return replace(game, player_count=int(PLAYER_COUNT.parse(text)))
    declared = Parameter(
        name=name, title=name, meaning="", default=0, low=-LARGEST, high=LARGEST, stops=()
    )
    value = declared.parse(text)
    parameters = tuple((each, value if each == name else old) for each, old in game.parameters)
    return replace(game, parameters=parameters)


def with_slid_game(scenario: Scenario, game: NumberGame) -> Scenario:
    """For other parameters or players. All else stays."""
    if scenario.experiment and (players := scenario.game.seats_a_role) != game.player_count:
        raise InputError(
            f"The open data is of matches of {players} players. To change their number, close "
            "the data first (File › Close data)."
        )
    return scenario.with_payoffs_of(game)


def with_typed_game(scenario: Scenario, game: NumberGame) -> Scenario:
    """With other numbers to choose from, the start, the pinned runs and the data cannot stay."""
    if game == scenario.game:
        return replace(scenario, typed=None)
    if game.infosets != scenario.game.infosets:
        return replace(scenario.with_game(game), home_made=True)
    typed = replace(scenario.with_payoffs_of(game), unedited=None, home_made=True, typed=None)
    return typed.with_usual_cents(usual_cents(scenario.unedited or scenario.game))
