"""The bar in which a show of hands is typed. It lies below the plots, so that it hides none."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFrame,
    QLineEdit,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from core.data.show_of_hands import MOST_PERIODS, Hands, counted_rows
from core.game.kinds import AnyGame
from core.game.symmetry import is_symmetric
from core.game.tree import Game
from gui import theme
from gui.widgets.controls import ShortLabel, button, icon_button, label, name_control
from gui.widgets.form import order_tabs
from gui.widgets.layouts import ScrollArea, fill, horizontal, row

_KEYS = "Enter goes on · ↑ and ↓ change the period · Esc closes"
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_STEPS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class _Field(QLineEdit):
    key_pressed = Signal(int)  # Enter, Esc, up or down
    left = Signal()

    def __init__(self, title: str) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        name_control(self, title, "How many hands went up.")

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Polish):
            self.setFixedWidth(round(52 * theme.scale_of(self)))
        if event.type() == QEvent.Type.FocusOut:
            self.left.emit()
        if isinstance(event, QKeyEvent) and event.key() in (*_ENTER, *_STEPS, Qt.Key.Key_Escape):
            event.accept()  # or Esc would end the presentation
            if event.type() == QEvent.Type.KeyPress:
                self.key_pressed.emit(event.key())
            return True
        return super().event(event)


class HandsBar(QFrame):
    """A set that is half typed would be drawn as all for one action, so its drawing waits."""

    roles_changed = Signal()
    drawing_due = Signal()

    def __init__(self, enter: Callable[[int, int, str, bool], bool]) -> None:
        """`enter` gets a period, an action's row, a text and whether to draw. It may refuse."""
        super().__init__()
        self.setObjectName("caption")
        self._enter, self.period, self._waits = enter, 1, False
        self._hands: Hands = ()
        self._built_for: tuple[AnyGame, bool] | None = None
        self.fields: list[_Field] = []
        self.title, keys = label(role="heading"), ShortLabel("small")
        keys.setText(_KEYS)
        self.back = icon_button("back", "The period before (↑)", lambda: self._step(-1))
        self.forward = icon_button("forward", "The next period (↓)", lambda: self._step(1))
        self.no_roles = QCheckBox("No roles")
        self.no_roles.setChecked(True)
        name_control(self.no_roles, "No roles", "The game is symmetric, so all can vote at once.")
        self.no_roles.clicked.connect(self.roles_changed)
        self.close_button = button("Close", "The counts stay (Esc).", self.finish, "link")
        self._scroll = ScrollArea()
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        parts = self.back, self.forward, self.title, keys, self.no_roles, self.close_button
        heading = row(*parts, stretch=3)
        fill(QVBoxLayout(self), heading, self._scroll, spacing=0, margins=(14, 2, 14, 2))
        self.hide()

    def show_hands(self, game: AnyGame, hands: Hands, one_role: bool) -> None:
        if (game, one_role) != self._built_for:
            self._build(game, one_role)
        self._waits &= hands == self._hands
        self._hands = hands
        if not self.no_roles.isHidden():
            self.no_roles.setChecked(one_role)
        self.no_roles.setEnabled(not hands)
        self._show_period()

    def _build(self, game: AnyGame, one_role: bool) -> None:
        self._built_for, self._waits = (game, one_role), False
        self.fields = [_Field(game.action_title(at)) for at in counted_rows(game, one_role)]
        sets: list[QWidget] = []
        for index, rows in enumerate(game.rows[: 1 if one_role else None]):
            name = label("Everyone" if one_role else game.mover_name(index))
            theme.colour_control(name, theme.player_colour(game.infosets[index].player))
            pairs = (row(label(game.row_names[at]), self.fields[at], None) for at in rows)
            sets.append(horizontal(name, *pairs))
            sets[-1].setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        for at, field in enumerate(self.fields):
            field.left.connect(lambda at=at: self._leave(at))
            field.key_pressed.connect(lambda key, at=at: self._press(at, key))
        self._scroll.setWidget(line := horizontal(*sets, None, spacing=28))
        line.setAutoFillBackground(False)
        line.show()
        self.no_roles.setVisible(isinstance(game, Game) and is_symmetric(game))
        order_tabs(self.close_button, sets)
        self._fit()

    def _fit(self) -> None:
        if self.fields:
            bar = self._scroll.horizontalScrollBar().sizeHint().height()
            self._scroll.setFixedHeight(self.fields[0].sizeHint().height() + bar)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self._fit()
        super().changeEvent(event)

    @property
    def _last(self) -> int:
        """The period after the last with hands."""
        return min(len(self._hands) + 1, MOST_PERIODS)

    def _show_period(self) -> None:
        self.period = min(self.period, self._last)
        is_new = self.period > len(self._hands)
        self.title.setText(f"Show of hands, period {self.period}")
        self.back.setEnabled(self.period > 1)
        self.forward.setEnabled(self.period < self._last)
        for at, field in enumerate(self.fields):
            count = 0 if is_new else self._hands[self.period - 1][at]
            if not field.isModified() and field.text() != (text := str(count or "")):
                field.setText(text)

    def begin(self) -> None:
        """In a new period."""
        self.show()
        self._go_to(self._last, 0)

    def finish(self) -> None:
        if self._take_all():
            self.hide()

    def abandon(self) -> None:
        """What is half typed was for a game that is gone."""
        self._waits = False
        for field in self.fields:
            field.setModified(False)
        self.hide()

    def _go_to(self, period: int, at: int) -> None:
        self.period = max(period, 1)
        self._show_period()
        self.fields[at].setFocus()
        self.fields[at].selectAll()
        self._scroll.ensureWidgetVisible(self.fields[at], self._scroll.width() // 3)

    def _rest_of_set(self, at: int) -> list[_Field]:
        assert self._built_for
        game = self._built_for[0]
        return self.fields[at + 1 : game.rows[game.row_infoset[at]].stop]

    def _leave(self, at: int) -> None:
        if at < len(self.fields):  # the focus also leaves the fields of a game that is gone
            self._take(at, goes_on=self.focusWidget() in self._rest_of_set(at))

    def _take(self, at: int, goes_on: bool = False) -> bool:
        """A text that is refused gives way to the count in force."""
        field, rest, is_taken = self.fields[at], self._rest_of_set(at), True
        waits = goes_on and bool(rest) and not any(other.text() for other in rest)
        if field.isModified():
            field.setModified(False)
            if is_taken := self._enter(self.period, at, field.text(), not waits):
                self._waits = waits
            self._show_period()
        elif self._waits and not waits:
            self._waits = False
            self.drawing_due.emit()
        return is_taken

    def _take_all(self) -> bool:
        return all(map(self._take, range(len(self.fields))))

    def _step(self, by: int, at: int = 0) -> None:
        if self._take_all():
            self._go_to(self.period + by, at)

    def _press(self, at: int, key: int) -> None:
        if key == Qt.Key.Key_Escape:
            self.finish()
        elif key in _STEPS:
            self._step(_STEPS[key], at)
        elif not self._take(at, goes_on=True):
            self.fields[at].selectAll()
        elif at + 1 < len(self.fields):
            self._go_to(self.period, at + 1)
        else:
            self._step(1)
