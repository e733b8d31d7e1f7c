"""The Edit menu, and where one gesture ends and the next begins."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QWindow
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QPlainTextEdit

from gui.actions.base import Actions, Context

_Type, _Keys = QEvent.Type, QKeySequence.StandardKey
_PRESSES = (_Type.MouseButtonPress, _Type.KeyPress)
_RELEASES = (_Type.MouseButtonRelease, _Type.KeyRelease)
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_MODIFIERS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta)


class Undo(Actions):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._undo = self._menus.add("Edit", "&Undo", "Ctrl+Z", self._store.undo)
        self._redo = self._menus.add("Edit", "&Redo", "Ctrl+Shift+Z; Ctrl+Y", self._store.redo)
        # A release ends the gesture only after the widget has had it, for it may edit too.
        self._ending = QTimer(self, singleShot=True, interval=0)
        self._ending.timeout.connect(self._end_gesture)
        self._store.changed.connect(self._refresh)
        self._refresh()
        self._parent.installEventFilter(self)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusWindowChanged.connect(self._watch)

    def _watch(self, native: QWindow | None) -> None:
        """A dialog makes edits too, and gets the release of the key that opened it."""
        if native:
            native.installEventFilter(self)

    def _refresh(self) -> None:
        history = self._store.history
        for entry, verb, steps in (
            (self._undo, "&Undo", history.done),
            (self._redo, "&Redo", history.undone),
        ):
            entry.setEnabled(bool(steps))
            entry.setText(f"{verb} {steps[-1].name}" if steps else verb)

    def _end_gesture(self) -> None:
        self._store.gesture = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """All input passes the native window, whichever widget takes it."""
        kind = event.type()
        if watched.isWidgetType():
            if kind == _Type.Show:
                self._parent.windowHandle().installEventFilter(self)
        elif kind == _Type.ShortcutOverride and isinstance(event, QKeyEvent):
            return self._is_ours(event)
        elif kind in _PRESSES or kind in _RELEASES:
            if isinstance(event, QKeyEvent) and (event.isAutoRepeat() or event.key() in _MODIFIERS):
                return False
            if kind in _PRESSES:
                self._ending.stop()
                self._store.gesture = object()
                focus = QApplication.focusWidget()
                entered = isinstance(event, QKeyEvent) and event.key() in _ENTER
                if entered and isinstance(focus, QLineEdit):  # Ctrl+Z then means the edit it made
                    QTimer.singleShot(0, focus, lambda: focus.setModified(False))
            else:
                self._ending.start()
        return False

    def _is_ours(self, event: QKeyEvent) -> bool:
        """A field would keep Ctrl+Z for itself even after its number has been entered."""
        if event.matches(_Keys.MoveToEndOfLine):  # and Ctrl+E, which is this on X11
            return True
        if not (event.matches(_Keys.Undo) or event.matches(_Keys.Redo)):
            return False
        focus = QApplication.focusWidget()
        if isinstance(focus, QPlainTextEdit):
            return not focus.isUndoRedoEnabled()
        return isinstance(focus, QAbstractSpinBox) or (
            isinstance(focus, QLineEdit) and not focus.isModified()
        )
