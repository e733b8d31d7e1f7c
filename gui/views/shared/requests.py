"""Results that several views ask for. Each is worked out once for all of them."""

from typing import TYPE_CHECKING

from core.analysis.marks import Marks, mark_equilibria
from core.game.formula.game import NumberGame
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.simulate.paths import Simulated, Simulation, simulate_paths
from gui.state.results import Answer, Results

if TYPE_CHECKING:
    from core.solve.numbers.equilibria import SymmetricEquilibria

STOPPED = "The work was stopped before it ended."


def ask_for_marks(results: Results, game: Game) -> Marks | None:
    answer: Answer[Marks] = results.ask(
        "Finding equilibria", mark_equilibria, game, name="equilibria", banner=True
    )
    return answer.value


def ask_for_symmetric(results: Results, game: NumberGame) -> "SymmetricEquilibria | None":
    from core.solve.numbers.equilibria import search_symmetric

    answer: Answer[SymmetricEquilibria] = results.ask("Finding equilibria", search_symmetric, game)
    return answer.value


def ask_for_paths(results: Results, simulation: Simulation) -> Simulated | None:
    """The last paths of the same game stand in until the new ones come."""
    answer: Answer[Simulated] = results.ask(
        "Simulating", simulate_paths, simulation, name="paths", wait=True, banner=True
    )
    shown = answer.value or answer.older
    return shown if shown and _can_stand_in(shown.simulation.game, simulation.game) else None


def _can_stand_in(old: AnyGame, new: AnyGame) -> bool:
    """Also while a slider of a game of numbers moves, or the picture would flicker."""
    if isinstance(old, NumberGame) and isinstance(new, NumberGame):
        return (old.grid, old.payoff) == (new.grid, new.payoff)
    return old == new
