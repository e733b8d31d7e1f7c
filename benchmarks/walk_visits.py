"""Where the random walk has been."""

from collections import Counter

from core.game.formula.game import NumberGame
from gui.views.catalogue import VIEWS
from gui.window import MainWindow

_GAMES = ("tree", "table", "numbers")


class Visits:
    def __init__(self) -> None:
        self.entries: Counter[str] = Counter()  # by view
        self.actions: Counter[tuple[str, str]] = Counter()  # by view and form of game
        self.in_class = 0  # actions while a class had students
        self._last = ""

    def note(self, window: MainWindow) -> None:
        """Before each action."""
        scenario = window.store.scenario
        view = "editor" if window.editing.is_on else scenario.view
        game = "table" if window.game_pane.shows_table else "tree"
        self.actions[view, "numbers" if isinstance(scenario.game, NumberGame) else game] += 1
        if view != self._last:
            self.entries[view] += 1
            self._last = view
        if self.entries["classroom"] and (state := window.classroom.view.running.state):
            self.in_class += bool(state.students)

    def lines(self) -> list[str]:
        rows = [("View", "visits", *_GAMES)] + [
            (view, str(self.entries[view]), *(str(self.actions[view, game]) for game in _GAMES))
            for view in (*VIEWS, "editor")
        ]
        return [
            "Visits to each view, and its actions on each form of game:",
            *(f"  {view:12}" + "".join(f"{cell:>9}" for cell in cells) for view, *cells in rows),
            f"{self.in_class:,} actions while a class had students",
        ]
