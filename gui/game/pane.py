"""The tree, the payoff table, both, or a game of numbers, with a caption on whose play it is."""

from dataclasses import dataclass
from functools import partial
from typing import Self

from PySide6.QtCore import QSize, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QVBoxLayout, QWidget

from core.arrays import Floats
from core.game.edits import blank_game
from core.game.formula.game import NumberGame
from core.game.kinds import AnyGame
from core.game.profiles import shown_rows
from core.game.tree import Game
from core.game.values import evaluator
from core.scenario.scenario import Scenario
from core.scenario.view_settings import GameForm
from core.simulate.paths import Simulated
from core.solve.payoff_matrix import payoff_matrix, why_no_matrix
from gui import theme
from gui.game.matrix.drawing import Shown
from gui.game.matrix.viewport import MatrixViewport
from gui.game.numbers.panel import NumberPanel
from gui.game.treatment_bar import TreatmentBar
from gui.game.tree.canvas import TreeCanvas
from gui.game.tree.handles import Grip
from gui.game.tree.markup import Markup
from gui.game.tree.texts import outcomes_note
from gui.game.tree.viewport import STEP, TreeViewport
from gui.widgets.controls import ShortLabel, button, label
from gui.widgets.keys import control_text, key_text
from gui.widgets.layouts import column, fill, hidden_when_presenting, row

_MARGIN = 14
_MOST_LINES_UP_CLOSE = 24  # a larger tree opens as a whole
_TABLE_KEY = "A box holds an action's expected payoff. A filled box is a best response."
_TALLEST = 0.74  # the most of the window's height that a tree and its table claim
_WIDE = 760  # from this width on, the table stands beside the tree


@dataclass(frozen=True, eq=False)
class Moment:
    """The play of one period."""

    caption: str = ""
    play: Floats | None = None
    outcomes: Floats | None = None
    explained: bool = False  # with each action's value, the beliefs and the best responses
    grip: Grip | None = None  # with it, the probabilities can be dragged
    form: GameForm | None = None  # the view needs this one, whatever the user chose
    # A player and the position of their strategy in `payoff_matrix(game)`, for each struck out.
    struck: frozenset[tuple[int, int]] = frozenset()
    markup: Markup | None = None  # subgames, choices, carried payoffs and set beliefs
    hides_replies: bool = False  # even if the user has had them underlined
    named: bool = False  # the view names outcomes, so a table does too
    explains_outcomes: bool = False  # in a line under the game
    widest: float = 0.0  # the share of the window that the view leaves to a tree that needs it

    @classmethod
    def of(cls, game: Game, caption: str, play: Floats, explained: bool = False) -> Self:
        return cls(caption, play, evaluator(game).outcomes(play[:, None])[:, 0], explained)

    @classmethod
    def of_paths(cls, simulated: Simulated | None, period: int) -> Self:
        if simulated is None or not simulated.paths[0].length:
            return cls()
        paths = simulated.paths[0]
        at, curves = min(period, paths.length) - 1, paths.curves
        caption = f"{paths.title}, period {at + 1:,}"
        return cls(caption, curves["probabilities"].mean[:, at], curves["outcomes"].mean[:, at])


class GamePane(QWidget):
    restored = Signal()
    edit_wanted = Signal()
    switch_wanted = Signal()
    narrowed = Signal()  # it needs less width than before

    def __init__(self, game: AnyGame) -> None:
        super().__init__()
        self.title, self.caption = ShortLabel("heading"), ShortLabel("small")
        self.restore = button(
            "Restore payoffs", "Back to the payoffs as opened.", self.restored.emit, "link"
        )
        self.key, self._refusal = label("", "small", wrap=True), ""
        self.key.setContentsMargins(_MARGIN, 2, _MARGIN, 6)
        self.outcome_key = label("", "key", wrap=True)
        self.outcome_key.setContentsMargins(_MARGIN, 0, 4, 2)
        self.outcome_key.hide()
        self.canvas = TreeCanvas(game if isinstance(game, Game) else blank_game(False))
        self.viewport = scroll = TreeViewport(self.canvas)
        self.table = MatrixViewport()
        self.table.hide()
        self.numbers = NumberPanel()
        self.numbers.hide()
        self.table.canvas.lit.connect(self._light)
        self.needed_form: GameForm | None = None  # by the view
        self._widest, self._least_width = 0.0, 0
        tip = f"Switch between the tree and the payoff table ({key_text('Ctrl+T')})."
        self.switch = button("Table", tip, self.switch_wanted.emit, "link")
        tip = f"Edit the game ({key_text('Ctrl+E')})."
        self.edit = button("Edit", tip, self.edit_wanted.emit, "link")
        wheel = f"({control_text()} and the wheel)"
        self.zooms = row(
            button("Smaller", f"Zoom out {wheel}.", partial(scroll.zoom_by, 1 / STEP), "link"),
            button("Larger", f"Zoom in {wheel}.", partial(scroll.zoom_by, STEP), "link"),
            button("Fit", "Show the whole tree, or go back to its own size.", scroll.fit, "link"),
        )
        self.zooms.hide()
        scroll.changed.connect(self._show_zooms)
        scroll.changed.connect(self._show_key)
        self.tools = (
            hidden_when_presenting(self.switch, self.edit),
            hidden_when_presenting(self.zooms),
        )
        self.treatments = TreatmentBar()
        heading = column(
            row(self.title, self.restore, self.tools[0], stretch=0),
            row(self.caption, self.tools[1], stretch=0),
            self.treatments,
        )
        heading.setContentsMargins(_MARGIN, 8, _MARGIN, 0)
        self._forms = column((scroll, 1), self.table, (self.numbers, 1), spacing=6)
        fill(QVBoxLayout(self), heading, (self._forms, 1), self.key, self.outcome_key, spacing=0)

    @property
    def shows_table(self) -> bool:
        return not self.table.isHidden()

    @property
    def shows_tree(self) -> bool:
        return not self.viewport.isHidden()

    @property
    def shows_numbers(self) -> bool:
        return not self.numbers.isHidden()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Presenting widens it without a new moment.
        self._least_width = max(self._least_width, self.minimumSizeHint().width())
        self._share_room()

    def _share_room(self) -> None:
        """Side by side they get halves, and one above the other what they need."""
        ways, is_wide = QBoxLayout.Direction, self.width() >= _WIDE * theme.scale_of(self)
        self._forms.setDirection(ways.LeftToRight if is_wide else ways.TopToBottom)
        tree = min(self.canvas.minimumSizeHint().height(), self.height() // 2)
        needs = (1, 1) if is_wide else (tree, self.table.minimumSizeHint().height())
        for at, need in enumerate(needs):
            self._forms.setStretch(at, max(need, 1))

    def reveal(self, nodes: frozenset[int] | None) -> None:
        """None is the whole game."""
        self.canvas.reveal(nodes)
        self.table.canvas.reveal(nodes)

    def _light(self, nodes: frozenset[int]) -> None:
        self.canvas.lit = nodes
        self.canvas.update()

    def minimumSizeHint(self) -> QSize:
        """With the zooms, even if hidden. Else showing them could make room enough to hide them."""
        wide = self.zooms.sizeHint().width() + 3 * _MARGIN
        least = super().minimumSizeHint()
        if self.shows_tree and self.shows_table:
            cut = self.canvas.minimumSizeHint().height() - self.viewport.minimumSizeHint().height()
            height = min(least.height() + max(cut, 0), round(_TALLEST * self.window().height()))
            # Side by side, they must not hold on to that width.
            least = QSize(self.table.minimumSizeHint().width(), height)
        if self.shows_tree and self._widest:
            wanted = self.canvas.drawing.wanted_width() + _MARGIN  # and a scroll bar
            wide = max(wide, min(wanted, round(self._widest * self.window().width())))
        return least.expandedTo(QSize(wide, 0))

    @property
    def _opens_whole(self) -> bool:
        lines = self.canvas.drawing.layout.lines
        return self.canvas.selector.node is None and lines > _MOST_LINES_UP_CLOSE

    def _show_start(self) -> None:
        canvas = self.canvas
        if canvas.awaits_zoom:
            canvas.awaits_zoom = False
            canvas.update()
        if self._opens_whole:
            self.viewport.fit()
        self.viewport.show_node(min(canvas.selector.node or 0, len(canvas.drawing.game.nodes) - 1))

    def enlarge(self, scale: float | None) -> None:
        """None is the window's own scale."""
        sheet = f"#tree {{ font-size: {round(theme.BASE_PIXELS * scale)}px; }}" if scale else ""
        if sheet != self.canvas.styleSheet():
            self.canvas.setStyleSheet(sheet)
            self.table.canvas.setStyleSheet(sheet)

    def show_moment(self, scenario: Scenario, moment: Moment) -> None:
        game, edited = scenario.game, scenario.restorable is not None
        title = game.title or "Untitled game"
        self.title.setText(f"{title}, edited" if edited else title)
        self.restore.setVisible(edited)
        self.treatments.show_scenario(scenario)
        self.caption.setText(moment.caption)
        editing = self.canvas.selector.node is not None
        self.edit.setVisible(not editing)
        self.numbers.setVisible(isinstance(game, NumberGame))
        if isinstance(game, NumberGame):
            self._show_numbers(game, moment)
        else:
            self._show_tree(scenario, moment, editing)
        before, self._least_width = self._least_width, self.minimumSizeHint().width()
        if self._least_width < before and not editing:
            self.narrowed.emit()

    def _show_numbers(self, game: NumberGame, moment: Moment) -> None:
        self.table.show_matrix(None)
        for part in (self.viewport, self.switch, self.zooms, self.key, self.outcome_key):
            part.hide()
        self.numbers.show_play(game, moment.play, not moment.hides_replies)

    def _show_tree(self, scenario: Scenario, moment: Moment, editing: bool) -> None:
        game = scenario.tree
        if is_new := game.arrivals != self.canvas.drawing.game.arrivals:
            self.canvas.zoom = self.canvas.zoom if editing else 1.0
            QTimer.singleShot(1, self, self._show_start)  # once the scroll area has made room
        self.canvas.arrange(game, scenario.arrangement)
        self.canvas.set_grip(moment.grip)
        least = self.canvas.minimumSizeHint()
        self.canvas.show_play(game, moment.play, moment.outcomes, moment.explained, moment.markup)
        self.canvas.awaits_zoom |= is_new and self._opens_whole
        if is_new or moment.widest != self._widest or least != self.canvas.minimumSizeHint():
            self._widest = moment.widest
            self.updateGeometry()
        self._refusal = self._show_table(scenario, moment, editing)
        self._show_key()
        is_crowded = self._opens_whole or (self.shows_tree and self.shows_table)
        self.outcome_key.setText(outcomes_note(game))
        self.outcome_key.setVisible(moment.explains_outcomes and not is_crowded)

    def _show_key(self) -> None:
        """Only for what is drawn now. With both forms there is no room for it."""
        drawing = self.canvas.drawing
        key = "" if self.shows_table else drawing.key
        if not self.shows_tree and drawing.incentives:
            key = _TABLE_KEY
        self.key.setText(self._refusal or key)
        self.key.setVisible(bool(self.key.text()) and not self.shows_numbers)

    def _show_table(self, scenario: Scenario, moment: Moment, editing: bool) -> str:
        """Returns why a table that is wanted is not shown. Only a simultaneous game's is alone."""
        game, grip, shown = scenario.tree, moment.grip, None
        self.needed_form = moment.form
        is_wanted = (moment.form or scenario.form) == "table"
        is_wanted |= editing and scenario.is_simultaneous and scenario.matrix.form is None
        refusal = why_no_matrix(game) if is_wanted else ""
        if is_wanted and not refusal:
            shown = Shown(
                payoff_matrix(game),
                moment.play,
                moment.outcomes,
                self.canvas.drawing.incentives,
                frozenset(shown_rows(game, grip.counts) if grip else ()),
                moment.struck,
                scenario.matrix.best_replies and not moment.hides_replies,
                moment.named,
            )
        self.table.canvas.handles.grip = grip
        self.table.show_matrix(shown)
        self.viewport.setHidden(shown is not None and shown.is_simultaneous and not editing)
        self._share_room()
        self._show_zooms()
        self.switch.setText("Table" if shown is None else "Tree")
        self.switch.setAccessibleName(f"Switch to the {self.switch.text().lower()}")
        self.switch.setVisible(moment.form is None)
        return refusal

    def _show_zooms(self) -> None:
        self.zooms.setVisible(self.shows_tree and not self.viewport.is_plain)
