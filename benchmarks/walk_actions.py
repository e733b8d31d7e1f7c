"""What the random walk does. It finds the controls on the screen, so new ones are walked too."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QDrag, QWheelEvent, QWindow
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenuBar,
    QPlainTextEdit,
    QWidget,
)
from shiboken6 import isValid

from benchmarks.walk_watch import Watch
from core.game.library import DEFAULT_GAME, library_names
from core.rules.registry import rules_for
from core.scenario.opening import open_files
from gui.views.classroom.controls import ClickerMenu
from gui.views.hand.view import HandView
from gui.window import MainWindow

_LEFT, _PLAIN, _Key = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, Qt.Key
_KEYS = (
    *(_Key.Key_Left, _Key.Key_Right, _Key.Key_Up, _Key.Key_Down, _Key.Key_Home, _Key.Key_End),
    *(_Key.Key_Return, _Key.Key_Tab, _Key.Key_Delete, _Key.Key_Plus, _Key.Key_Minus),
)
_TEXTS = (
    *("0", "1", "2", "3", "7", "12", "40", "100", "0.5", "0.02", "1/3", "30%", "2, 1", "1 0 4"),
    *("", "-1", "1/0", "1e400", "1e-300", "nan", "abc", "<b>&x", "=1+1", "99999999999999999999"),
)
_FORMULAS = (
    *("own*other", "a*own-others_max/tied", "b/(own-others_min)", "own**others_sum", "min(own"),
    *("1", "own if own>others_sum/players else c", "own/a"),
)
_MARKED = ("- **a** $x_1$", r"$$\frac{1}{2}$$", r"$\frac{$", "$5 and $10", "1. <b>**", "")
_SLOW_EXPORTS = ("GIF", "handout", "Report")
_FAVOURITES = ("Next scene", "Play or pause", "One period on", "Cancel running work")


class User:
    def __init__(self, window: MainWindow, watch: Watch, files: list[Path], out: Path) -> None:
        self.window, self._watch, self._files, self._out = window, watch, files, out
        self._dice = Random()
        self._weights: dict[Callable[[], None], float] = {
            self._use_view: 38,
            partial(self._use, window): 22,
            partial(self._use, window.game_pane.canvas): 6,
            self._command: 10,
            self._favourite: 5,
            self._undo: 5,
            self._change_view: 5,
            self._change_rule: 1.5,
            self._change_game: 1,
            self._edit_numbers: 0.5,
            self._write_a_scene: 0.3,
            self._open: 2,
            self._resize: 0.3,
            self._rest: 2,
            self._be_a_subject: 0.3,
            self._rehearse: 0.1,
            self._import: 0.1,
            self._report: 0.05,
            self._set_homework: 0.1,
            self._predict: 0.2,
        }

    def act(self, dice: Random) -> None:
        self._dice = dice
        dialogs = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        if isinstance(menu := QApplication.activePopupWidget(), ClickerMenu):
            key = dice.choice((_Key.Key_PageDown, _Key.Key_PageDown, _Key.Key_PageUp, _Key.Key_B))
            self._do("click in the class's menu", partial(QTest.keyClick, menu, key), detail=key)
        elif not dialogs:
            dice.choices(list(self._weights), list(self._weights.values()))[0]()
        elif isinstance(dialog := QApplication.activeModalWidget() or dialogs[-1], QFileDialog):
            self._answer(dialog)
        elif dice.random() < 0.15:
            self._do("close a dialog", dialog.close)
        elif dice.random() < 0.1:
            self._do("accept a dialog", partial(QTest.keyClick, dialog, _Key.Key_Return))
        else:
            self._use(dialog)

    def _do(self, name: str, *gestures: Callable[[], object], detail: object = "") -> None:
        self._watch.action = name
        self._watch.actions[name] += 1
        self._watch.trail.append(f"{self.window.store.scenario.view}: {name} {detail}")
        for gesture in gestures:
            self._watch.turn(gesture)

    def _use_view(self) -> None:
        editing = self.window.editing
        self._use(editing.panel if editing.is_on else self.window.view)

    def _use(self, part: QWidget) -> None:
        dice = self._dice
        widgets = [w for w in (part, *part.findChildren(QWidget)) if _takes_input(w)]
        if not widgets:
            return self._command()
        widget = dice.choice(widgets)
        name = f"{type(widget).__name__} {widget.accessibleName()}"[:50]
        if isinstance(widget, QComboBox):
            at = dice.randrange(widget.count() or 1)
            self._do(f"pick in {name}", partial(_pick, widget, at), detail=widget.itemText(at))
        elif isinstance(widget, QLineEdit | QAbstractSpinBox | QPlainTextEdit):
            text = dice.choice(_TEXTS)
            keys = _typing(widget, text)[: -1 if dice.random() < 0.3 else None]  # without Enter
            self._do(f"type in {name}", *keys, detail=text)
        elif isinstance(widget, QAbstractButton):
            self._do(f"click {name}", widget.click)
        else:
            self._point_at(widget, name)
        return None

    def _point_at(self, widget: QWidget, name: str) -> None:
        """Through the native window, so that Qt finds what is under the pointer."""
        dice, top, canvas = self._dice, widget.window(), self.window.game_pane.canvas
        seen, native = widget.visibleRegion().boundingRect(), top.windowHandle()
        if seen.isEmpty():  # scrolled out of sight
            self._do(f"key {name}", partial(_press, widget, dice.choice(_KEYS)))
            return
        places = [
            seen.topLeft() + QPoint(*(dice.randrange(n or 1) for n in seen.size().toTuple()))
            for _ in range(2)
        ]
        if widget is canvas and canvas.handles.knobs and dice.random() < 0.5:
            places[0] = dice.choice(list(canvas.handles.knobs.values()))[1].toPoint()
        start, end = (widget.mapTo(top, place) for place in places)

        def send(event: Callable[..., object], *arguments: object) -> Callable[[], object]:
            """The first click of two may have closed a dialog."""
            return lambda: event(native, *arguments) if isValid(native) else None

        press = send(QTest.mousePress, _LEFT, _PLAIN, start)

        def release(at: QPoint, *delay: int) -> Callable[[], object]:
            """With a delay, QTest lets the next press make a double-click."""
            return send(QTest.mouseRelease, _LEFT, _PLAIN, at, *delay)

        kind = dice.choice(("click", "click", "drag", "key", "key", "scroll", "double-click"))
        key, notches = dice.choice(_KEYS), dice.choice((-2, 1, 3))
        gestures: dict[str, list[Callable[[], object]]] = {
            "click": [press, release(start)],
            "double-click": [press, release(start, 1), press, release(start)],
            "drag": [press, send(drag_to, end), release(end)],
            "key": [partial(_press, widget, key)],
            "scroll": [partial(_scroll, top, start, notches)],
        }
        self._do(f"{kind} {name}", *gestures[kind], detail=key if kind == "key" else places)
        if popup := QApplication.activePopupWidget():
            popup.close()

    def _command(self) -> None:
        commands = self.window.commands
        names = [name for name in commands if commands[name].isEnabled() and name != "Quit"]
        weights = [0.3 if any(slow in name for slow in _SLOW_EXPORTS) else 1 for name in names]
        self._trigger(self._dice.choices(names, weights)[0])

    def _trigger(self, name: str) -> None:
        self._do(name, self.window.commands[name].trigger)

    def _favourite(self) -> None:
        self._trigger(self._dice.choice(_FAVOURITES))

    def _undo(self) -> None:
        self._trigger(self._dice.choice(("Undo", "Undo", "Redo")))

    def _change_view(self) -> None:
        tabs = self._dice.choice((self.window.tabs.groups, self.window.tabs.views))
        at = self._dice.randrange(tabs.count())
        self._do(tabs.tabText(at), partial(tabs.setCurrentIndex, at))

    def _change_rule(self) -> None:
        rule = self._dice.choice(list(rules_for(self.window.store.scenario.game)))
        self._do("change the rule", partial(self.window.store.edit, rule=rule), detail=rule)

    def _change_game(self) -> None:
        name = self._dice.choice(library_names())
        job = partial(open_files, self.window.store.scenario, [], game=name)
        self._do("change the game", partial(self.window.results.open, job), detail=name)

    def _edit_numbers(self) -> None:
        window = self.window
        if not window.game_pane.shows_numbers:
            self._trigger("New game of numbers")
        elif not window.editing.is_on:
            self._trigger("Edit the game")
        text = self._dice.choice(_FORMULAS)
        self._do("type a formula", *_typing(window.editing.numbers.form.payoff, text), detail=text)

    def _write_a_scene(self) -> None:
        self._trigger("Add a scene of text")
        if editor := self.window.lessons.editor:
            for at, field in enumerate((editor.caption, editor.answer, editor.notes)):
                text, turn = self._dice.choice(_MARKED), partial(editor.tabs.setCurrentIndex, at)
                self._do("write a scene", turn, *_typing(field, text), detail=text)

    def _some_files(self) -> list[Path]:
        saved = [
            path
            for path in sorted(self._out.iterdir())
            if path.suffix in (".json", ".efg", ".toml")
        ]
        return self._dice.sample(self._files + saved, self._dice.choice((1, 1, 1, 1, 2)))

    def _open(self) -> None:
        paths = self._some_files()
        self._do("open files", partial(self.window.open, paths), detail=[p.name for p in paths])

    def _answer(self, dialog: QFileDialog) -> None:
        """Never by its own controls, which could reach outside the walk's folder."""
        dice = self._dice
        dialog.hide()
        if dice.random() < 0.15:
            self._do("cancel a file dialog", dialog.reject)
            return
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            folder = self._out / "missing" if dice.random() < 0.1 else self._out
            path = folder / f"{dice.randrange(5)}.{dialog.defaultSuffix()}"
            name = f"{self._watch.action.removesuffix('…')}: write"
            self._do(name, partial(dialog.filesSelected.emit, [str(path)]), detail=path.name)
        else:
            names = [str(path) for path in self._some_files()]
            self._do("choose files", partial(dialog.filesSelected.emit, names), detail=names)
        if dialog in self.window.findChildren(QFileDialog):
            self._watch.turn(dialog.reject)

    def _go_on(self, part: QWidget) -> None:
        """By the button that stands out. Blind clicks seldom get to the end of a task."""
        self._watch.wait(lambda: self.window.is_idle, 0.5)
        buttons = filter(_takes_input, part.findChildren(QAbstractButton) if isValid(part) else ())
        if chosen := [each for each in buttons if each.property("role") == "primary"]:
            self._do(f"go on by {chosen[0].text()}", chosen[0].click)

    def _be_a_subject(self) -> None:
        self._trigger("Be a subject")
        for _ in range(6):
            for field in filter(_takes_input, self.window.view.findChildren(QLineEdit)):
                self._do("enter a choice", *_typing(field, self._dice.choice(_TEXTS[:8])))
                break
            self._go_on(self.window.view)

    def _rehearse(self) -> None:
        """Only the program's own start lets a window's class off loopback."""
        self._trigger("Class")
        view = self.window.classroom.view
        assert not view.running.uses_network
        if _takes_input(view.setup.rehearse):
            self._do("rehearse", view.setup.rehearse.click)
        self._watch.wait(lambda: bool(view.running.state and view.running.state.students), 2.0)
        self._go_on(view)

    def _open_for_the_horse(self, name: str) -> None:
        path = next(path for path in self._files if path.name == name)
        job = partial(open_files, self.window.store.scenario, [path], game=DEFAULT_GAME)
        self._do("open files", partial(self.window.results.open, job), detail=name)
        runner = self.window.runner
        self._watch.wait(lambda: "open" not in runner.running, 1.0)

    def _import(self) -> None:
        self._open_for_the_horse("lab.xls")
        if dialog := self.window.importing.dialog:
            self._go_on(dialog)

    def _report(self) -> None:
        self._open_for_the_horse("groups.csv")
        self._trigger("Report…")

    def _set_homework(self) -> None:
        self._trigger("Homework…")
        dialog = self.window.homework.dialog
        self._watch.wait(lambda: self.window.is_idle, 0.5)
        save = self._dice.choice((dialog.sheets, dialog.key))
        self._do(f"click {save.text()}", save.click)

    def _predict(self) -> None:
        self._trigger("By hand")
        view = self.window.view
        if not isinstance(view, HandView):
            return
        if not view.predict.isChecked() and _takes_input(view.predict):
            self._do("click Predict", view.predict.click)
        if _takes_input(push := self._dice.choice((view.score.resume, view.score.restart))):
            self._do(f"click {push.text()}", push.click)
        for _ in range(3):
            for field in filter(_takes_input, view.prediction.fields[:1]):
                self._do("predict", *_typing(field, self._dice.choice(_TEXTS[8:12])))
            self._go_on(view)
        if _takes_input(view.prediction.end):
            self._do("finish the run", view.prediction.end.click)
            self._go_on(view)

    def _resize(self) -> None:
        size = self._dice.choice(((800, 500), (1024, 768), (1280, 720), (1366, 768), (1920, 1080)))
        self._do("resize", partial(self.window.resize, *size), detail=size)

    def _rest(self) -> None:
        self._do("wait")
        self._watch.wait(lambda: self.window.is_idle, 0.1)


def _takes_input(widget: QWidget) -> bool:
    return (
        widget.isVisible()
        and widget.focusPolicy() != Qt.FocusPolicy.NoFocus
        and widget.isEnabled()
        and not isinstance(widget, QMenuBar)
    )


def _pick(choice: QComboBox, at: int) -> None:
    if choice.model().flags(choice.model().index(at, 0)) & Qt.ItemFlag.ItemIsEnabled:
        choice.setCurrentIndex(at)
        choice.activated.emit(at)


def _typing(
    field: QLineEdit | QAbstractSpinBox | QPlainTextEdit, text: str
) -> list[Callable[[], object]]:
    """Each key is an input. A result can take the field away between two of them."""

    def press(gesture: Callable[[], object]) -> None:
        if isValid(field) and _takes_input(field):
            gesture()

    field.setFocus()
    field.selectAll()
    keys = [partial(QTest.keyClicks, field, letter) for letter in text]
    enter = partial(QTest.keyClick, field, _Key.Key_Return)
    return [partial(press, key) for key in (*keys, enter)]


def _press(widget: QWidget, key: Qt.Key) -> None:
    widget.setFocus()
    QTest.keyClick(widget, key)


def drag_to(native: QWindow, end: QPoint) -> None:
    """Selected text starts a drag and drop, whose loop would wait for ever for the release."""
    timer = QTimer(interval=10)
    timer.timeout.connect(lambda: QDrag.cancel())
    timer.start()
    QTest.mouseMove(native, end)
    timer.stop()


def _scroll(top: QWidget, at: QPoint, notches: int) -> None:
    turn, button, phase = QPoint(0, 120 * notches), Qt.MouseButton.NoButton, Qt.ScrollPhase(0)
    event = QWheelEvent(at, top.mapToGlobal(at), QPoint(), turn, button, _PLAIN, phase, False)
    QApplication.sendEvent(top.windowHandle(), event)
