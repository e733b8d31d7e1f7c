"""The bar that moves the cursor, and shows the work that is running."""

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar

from gui import theme
from gui.runtime.jobs import Runner
from gui.state.playback import SPEEDS, Playback
from gui.state.results import Results
from gui.widgets.controls import Choice, button, icon, icon_button, label, name_control
from gui.widgets.fields import Slider
from gui.widgets.layouts import USUAL, fill, row

_SECONDS_BEFORE_PROGRESS = 0.25  # shorter work would only make the bar flicker
_NEWS_MILLISECONDS = 4000


class Transport(QFrame):
    def __init__(self, playback: Playback, runner: Runner, results: Results) -> None:
        super().__init__()
        self.setObjectName("transport")
        self._playback, self._runner, self._results = playback, runner, results
        self.rewind = icon_button("rewind", "Rewind", lambda: playback.step(-playback.length))
        self.back = icon_button("back", "", lambda: playback.step(-1))
        self.play = button("Play", "Play or pause (Space)", playback.toggle, "primary")
        self.forward = icon_button("forward", "", lambda: playback.step(1))
        self.end = icon_button("end", "", lambda: playback.step(playback.length))
        self._buttons = (self.rewind, self.back, self.play, self.forward, self.end)
        self.play.setIcon(icon("play"))
        self.scrubber = Slider()
        self.scrubber.valueChanged.connect(playback.go_to)
        self.position = label()
        self.position.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.speed = Choice("Speed", "", [(speed, f"{speed:g}×") for speed in SPEEDS])
        self.speed.setMinimumContentsLength(4)
        self.speed.chosen.connect(playback.set_speed)
        self.status = label(role="muted")
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", "Stop the running work (Esc)", results.cancel)
        self.again = button("Run again", "Start the stopped work again.", results.run_again)
        self.work = row(self.status, self.bar, self.cancel, self.again)
        self._news = ""
        self._named: tuple[str, float] | None = None
        self._news_timer = QTimer(self, singleShot=True, interval=_NEWS_MILLISECONDS)
        self._news_timer.timeout.connect(lambda: self.say(""))
        parts = *self._buttons, (self.scrubber, 1), self.position, self.speed, self.work
        self._layout = fill(QHBoxLayout(self), *parts, spacing=USUAL, margins=(14, 8, 14, 8))
        playback.changed.connect(self.show_cursor)
        runner.progressed.connect(self.show_work)
        self.show_cursor()

    def show_cursor(self) -> None:
        playback = self._playback
        if self.scrubber.maximum() != max(playback.length, 1):
            with QSignalBlocker(self.scrubber):
                self.scrubber.setRange(1, max(playback.length, 1))
            self._fit()
        for control in (*self._buttons, self.scrubber, self.speed):
            control.setEnabled(playback.length > 1)
        self._name_controls()
        self.scrubber.show_value(playback.period)
        self.speed.show_value(playback.speed)
        self.position.setText(self._position_text(playback.period))
        if self.play.text() != (text := "Pause" if playback.playing else "Play"):
            self.play.setText(text)
            self.play.setIcon(icon(text.lower()))

    def _name_controls(self) -> None:
        """In the words of the open view's clock."""
        unit, pace = self._playback.unit, self._playback.pace
        if (unit, pace) == self._named:
            return
        self._named = unit, pace
        for control, name in (
            (self.back, f"One {unit} back"),
            (self.forward, f"One {unit} on"),
            (self.end, f"To the last {unit}"),
        ):
            name_control(control, name, name)
        name_control(self.scrubber, unit.capitalize(), f"The {unit} that is shown.")
        rate = f"{pace:g} {unit}s a second" if pace > 1 else f"a {unit} every {1 / pace:g} s"
        name_control(self.speed, "Speed", f"At 1×, {rate}.")

    def say(self, news: str) -> None:
        """For a few seconds."""
        self._news = news
        if news:
            self._news_timer.start()
        self.show_work()

    def show_work(self) -> None:
        activity, stopped = self._runner.activity, bool(self._results.stopped)
        running = activity is not None and activity.seconds >= _SECONDS_BEFORE_PROGRESS
        self.work.setVisible(running or stopped or bool(self._news))
        state = "Stopped" if stopped else ""
        if activity and running:
            state = activity.title
            self.bar.setValue(round(activity.done * self.bar.maximum()))
        self.status.setText(" · ".join(filter(None, (self._news, state))))
        self.bar.setVisible(running)
        self.cancel.setVisible(running)
        self.again.setVisible(stopped and not running)
        # Left to itself, Qt lays out one level at a turn, and paints the half-moved bar between.
        for layout in (self.work.layout(), self._layout):
            if layout:
                layout.activate()

    def _position_text(self, period: int) -> str:
        length = self._playback.length
        return self._playback.describe(period) if length else ""

    def _fit(self) -> None:
        """Fixed sizes, so that the scrubber does not shift under the pointer as texts change."""
        scale = theme.scale_of(self)
        longest = self._position_text(self._playback.length)
        width = self.fontMetrics().horizontalAdvance(longest) + round(16 * scale)
        width = max(width, round(130 * scale))
        self.position.setFixedSize(width, round(26 * scale))
        self.play.setFixedWidth(round(84 * scale))
        for widget in self._buttons:
            widget.setIconSize(QSize(16, 16) * scale)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()
        super().changeEvent(event)
