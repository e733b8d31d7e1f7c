"""Where the window's parts go, in usual work and while presenting."""

from contextlib import suppress

from PySide6.QtCore import QByteArray, QMargins, Qt
from PySide6.QtWidgets import (
    QFrame,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from core.scenario.lesson import Stage
from core.scenario.scenario import ViewName
from gui.shell.tabs import ViewTabs
from gui.state.settings import Settings
from gui.views.base import View
from gui.widgets.controls import renew_icons
from gui.widgets.layouts import USUAL, ScrollArea, fill
from gui.widgets.text.box import TextPage

_SIDE_WIDTH, _TREE_SHARE = 410, 0.49


class Panes(QWidget):
    def __init__(self, tree: QWidget, parameters: QWidget, corner: QWidget) -> None:
        super().__init__()
        self._presenting = self._is_switching = False
        self._scale = 1.0
        self.shares: tuple[float, float] = _SIDE_WIDTH, _TREE_SHARE
        self.tabs = ViewTabs(corner)
        self._stack = QStackedWidget()
        # Qt restyles all of a window's widgets, even hidden ones, so closed views are kept outside.
        self.closed_views = QWidget()
        self.destroyed.connect(self.closed_views.deleteLater)
        self.stage = QFrame()
        self.stage.setObjectName("stage")
        self.stage_rows = fill(QVBoxLayout(self.stage), self.tabs, (self._stack, 1), spacing=USUAL)
        self.panel = ScrollArea(parameters, sideways=False)
        self.side = QSplitter(Qt.Orientation.Vertical, handleWidth=1)
        self.side.addWidget(tree)
        self.side.addWidget(self.panel)
        self.across = QSplitter(handleWidth=1)
        self.across.addWidget(self.side)
        self._editor: QWidget = QWidget()
        self.across.addWidget(self.stage)
        self.across.setStretchFactor(1, 1)
        self.across.setCollapsible(1, False)
        self.across.splitterMoved.connect(self._on_side_moved)
        self.side.splitterMoved.connect(self._on_tree_moved)
        self.slide = TextPage("Slide")
        self.rows = fill(QVBoxLayout(self), (self.across, 1), (self.slide, 1), spacing=0)
        self.slide.hide()

    def add_editor(self, panel: QWidget) -> None:
        """It takes the place of the views while the game is edited."""
        self._editor = panel
        self.across.addWidget(panel)
        self.across.setCollapsible(2, False)
        panel.hide()

    def add_view(self, view: View) -> None:
        view.setParent(self.closed_views)
        view.hide()

    def show_view(self, name: ViewName, shown: View) -> None:
        self.tabs.show_view(name)
        # Hiding a view ends the typing in it. That edit comes back here, and Qt's stack crashes
        # if it is changed in mid-change.
        if self._stack.currentWidget() is not shown and not self._is_switching:
            self._is_switching = True
            try:
                self._switch_to(shown)
            finally:
                self._is_switching = False

    def _switch_to(self, shown: View) -> None:
        before = self._stack.currentWidget()
        shown.set_presenting(self._presenting)
        if focus := shown.focusWidget():
            focus.clearFocus()  # Qt would go back to it, even if it is hidden now
        renew_icons(shown)
        self._stack.addWidget(shown)
        self._stack.setCurrentWidget(shown)
        if before:
            self._stack.removeWidget(before)
            before.setParent(self.closed_views)

    def show_stage(self, stage: Stage, controls: bool, editing: bool) -> None:
        self.across.setVisible(stage != "text")
        self.slide.setVisible(stage == "text")
        self._editor.setVisible(editing)
        self.side.setVisible(stage != "view")
        self.stage.setVisible(stage != "tree")
        self.tabs.setVisible(controls)
        self._presenting = not controls
        if isinstance(view := self._stack.currentWidget(), View):
            view.set_presenting(self._presenting)

    def save_layout(self, settings: Settings) -> None:
        """The window's place and the sizes of its panes, for the next run."""
        settings["geometry"] = self.window().saveGeometry()
        settings["shares"] = " ".join(map(str, self.shares))

    def restore_layout(self, settings: Settings) -> None:
        if isinstance(geometry := settings["geometry"], QByteArray):
            self.window().restoreGeometry(geometry)
        with suppress(ValueError):
            side, tree = map(float, str(settings["shares"]).split())
            if 0 <= side <= 10_000 and 0 <= tree <= 1:
                self.shares = side, tree
                self.share_room(self._scale, self.window().width())

    def _on_side_moved(self, position: int) -> None:
        if self._editor.isHidden():
            self.shares = position / self._scale, self.shares[1]

    def _on_tree_moved(self, position: int) -> None:
        if self._editor.isHidden():
            self.shares = self.shares[0], position / self.side.height()

    def share_room(self, scale: float, width: int) -> None:
        self._scale = scale
        self.stage_rows.setContentsMargins(QMargins(16, 4, 14, 6) * scale)
        side, tree = round(self.shares[0] * scale), round(self.shares[1] * 10_000)
        editor = round(_SIDE_WIDTH * scale)
        left = side if self._editor.isHidden() else width - editor
        self.across.setSizes([left, width - side, editor])
        self.side.setSizes([tree, 10_000 - tree])
