"""Games of numbers, as ratios in one run: python -m benchmarks.numbers [PART ...]

The parts are alike, fit and drag. Times are by the clock, so use a quiet machine.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from statistics import median
from typing import Any

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from benchmarks.measures import Work, best_seconds, megabytes
from benchmarks.targets import holds
from benchmarks.window import Dragger
from core.data.generate import Design, generate
from core.fitting.estimates import fit_model
from core.fitting.study import Study
from core.game.formula.game import Grid, NumberGame
from core.game.formula.values import number_values
from core.game.library import load_game
from core.jobs import last
from core.scenario.scenario import Scenario
from core.simulate.paths import simulate_paths
from gui.app import prepare, wait_until_idle
from gui.views.paths.view import PathsView
from gui.window import MainWindow

FEW, MANY, GROWTH_TARGET, DRAG_TARGET = 50, 500, 15, 2
PAYOFFS = {
    "sum": "20 - own + 1.6 * (own + others_sum) / players",
    "minimum": "60 + 20 * min(own, others_min) - 10 * own",
    "maximum, tied": "30 * (own > others_max) + 30 * (own == others_max) / (tied + 1) - own",
}
_GRID = Grid(Fraction(0), Fraction(20))
_DESIGN = Design("ewa", groups=2, subjects=1, periods=5, plays=1, noise=0.1)
_ROUNDS, _MOVES = 3, 40


def _growth(title: str, work_for: Callable[[NumberGame], Work], rounds: int) -> list[bool]:
    def afresh(work: Work) -> None:
        number_values.cache_clear()  # working out the payoffs counts too
        work()

    held = []
    for name, payoff in PAYOFFS.items():
        games = (NumberGame(name, players, payoff, _GRID) for players in (FEW, MANY))
        works: list[Work] = [partial(afresh, work_for(game)) for game in games]
        works[0]()  # what is imported on first use would count for the few players alone
        (short, long), (little, much) = best_seconds(works, rounds), map(megabytes, works)
        print(f"{title}, {name}: {short:.3f} and {long:.3f} s, {little:.1f} and {much:.1f} MB")
        held.append(holds("times the time", long / short, most=GROWTH_TARGET))
        held.append(holds("times the memory", much / little, most=GROWTH_TARGET))
    return held


def starting_alike() -> list[bool]:
    def paths(rule: str, game: NumberGame) -> Work:
        simulation = replace(Scenario.of(game), rule=rule, runs=10).simulation
        return lambda: last(simulate_paths(simulation))

    rules = ("impulse-response", "stochastic-reinforcement")  # the second draws its numbers
    return [held for rule in rules for held in _growth(rule, partial(paths, rule), _ROUNDS)]


def fitting() -> list[bool]:
    def fit(game: NumberGame) -> Work:
        data = generate(game, _DESIGN, 0)
        return partial(fit_model, Study(data, data.treatments[0]), _DESIGN.rule, "likelihood")

    return _growth(f"Fitting {_DESIGN.rule}", fit, 1)  # it takes seconds, so once is enough


def drags() -> list[bool]:
    prepare(QApplication([]))
    window = MainWindow(Scenario.of(load_game()))
    window.resize(1280, 720)
    window.show()
    times: dict[str, list[float]] = {"horse": [], "start": [], "cost": []}

    window.store.switch_to(Scenario.of(load_game("weakest-link")))  # which builds its sliders
    wait_until_idle(window)
    pad, cost = window.parameters.mixture.pad, window.game_pane.numbers.sliders[1].slider

    def on_the_pad(share: float) -> QPoint:
        area = pad.area
        return QPoint(round(area.center().x()), round(area.top() + share * area.height()))

    def on_the_slider(share: float) -> QPoint:
        """It has few stops, so the moves are three times as long."""
        return QPoint(round(cost.width() * (0.1 + 3 * share % 0.8)), cost.height() // 2)

    def drag(name: str, game: str, *how: Any) -> None:
        window.store.switch_to(Scenario.of(load_game(game)))
        wait_until_idle(window)
        assert isinstance(window.view, PathsView)
        plot = window.view.distributions.maps[0] if how else None
        times[name].append(Dragger(window, _MOVES, plot, *how).drag()[0])

    for _ in range(_ROUNDS):  # in turns, so that a slow moment does not fall on one alone
        drag("horse", "horse")
        drag("start", "weakest-link", pad.viewport(), on_the_pad)
        drag("cost", "weakest-link", cost, on_the_slider)
    assert window.error.isHidden(), window.error.message.text()
    window.close()
    horse = median(times.pop("horse"))
    print(f"Median drag on the six-player weakest link, over the horse's {1000 * horse:.1f} ms")
    return [
        holds(f"the {name}: {1000 * median(own):.1f} ms", median(own) / horse, most=DRAG_TARGET)
        for name, own in times.items()
    ]


PARTS = {"alike": starting_alike, "fit": fitting, "drag": drags}


def main() -> int:
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"No such part: {', '.join(sorted(unknown))}.\n\n{__doc__}")
    print(f"{FEW} and {MANY} players, {_GRID.count} numbers")
    held = [each for name in sys.argv[1:] or PARTS for each in PARTS[name]()]
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
