"""The pictures and tables of the Analysis view: the user's own, and the published ones."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from core.tables.analysis.findings import Finding
from gui import theme
from gui.views.analysis.finding_chart import FindingChart, top_for
from gui.widgets.controls import label, name_picture
from gui.widgets.table import TablePanel

_GAP, _UNDER_CHART = 18, 6
_CHART_WIDTH, _CHART_HEIGHT, _LOW_CHART = 360, 220, 200  # the least that a picture is given
_LEAST_HEIGHT, _SCROLL_BAR = 470, 14
_FEW_PLACES, _FEW_PANELS = 10, 2  # for a picture of half the width
_STAND_IN_MILLISECONDS = 150


class AnalysisStage(QScrollArea):
    """A table takes the room that it needs, and pictures get the rest. If that is too little,
    the page scrolls."""

    def __init__(self) -> None:
        super().__init__()
        self.findings: Sequence[Finding | None] = (None, None)
        self.charts = FindingChart("Your data", False), FindingChart("As published", True)
        self.tables = TablePanel(), TablePanel()
        self._with_tables, self._source = True, label("", "small", wrap=True)
        self.page, self.message = QWidget(), label("", "muted")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setWidget(self.page)
        name_picture(self, "The analysis", "The arrow keys scroll a long page.")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for widget in (self.viewport(), self.page):
            widget.setAutoFillBackground(False)
        for widget in (*self.charts, *self.tables, self.message, self._source):
            widget.setParent(self.page)
            widget.hide()
        self._stand_in = QTimer(self, singleShot=True, interval=_STAND_IN_MILLISECONDS)
        self._stand_in.timeout.connect(lambda: self.say(self.message.text()))

    def say(self, text: str) -> None:
        self.show_findings(None, None)
        self.message.setText(text)
        self.message.show()

    def say_soon(self, text: str) -> None:
        """What is there stays for a moment, so that a quick result comes without a flicker."""
        self.message.setText(text)
        if not self._stand_in.isActive():
            self._stand_in.start()

    def show_findings(self, own: Finding | None, published: Finding | None) -> None:
        self._stand_in.stop()
        self.message.hide()
        if (findings := (own, published)) == self.findings:
            return
        self.findings = findings
        top = top_for([found.picture for found in findings if found])
        for found, chart, table in zip(findings, self.charts, self.tables, strict=True):
            table.show_table(found.table if found else None)
            if found:
                chart.show_picture(found.picture, top, found.table.synthetic)
            chart.setVisible(found is not None)
        self._arrange()

    def show_tables(self, shown: bool) -> None:
        """An audience gets the pictures alone, with the notes that say what they are of."""
        self._with_tables = shown
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A scroll area watches its page. Its tables ask for other room when their font changes."""
        if event.type() == QEvent.Type.LayoutRequest and watched is self.page:
            self._arrange()
        return super().eventFilter(watched, event)

    def _arrange(self) -> None:
        scale, room = theme.scale_of(self), self.maximumViewportSize()
        width, height = room.width(), max(room.height(), round(_LEAST_HEIGHT * scale))
        self.message.resize(room)
        for found, table in zip(self.findings, self.tables, strict=True):
            table.setVisible(found is not None and self._with_tables)
        self._source.setVisible(not self._with_tables)
        if not self._with_tables:
            self._place_pictures(width, room.height())
            return
        if (bottom := self._place(width, height)) > room.height():
            bottom = self._place(width := width - round(_SCROLL_BAR * scale), height)
        self.page.resize(width, max(bottom, room.height()))

    def _place_pictures(self, width: int, height: int) -> None:
        shown = [(f, chart) for f, chart in zip(self.findings, self.charts, strict=True) if f]
        self._source.setText(" ".join(note for found, _ in shown for note in found.picture_notes))
        top = height - min(self._source.heightForWidth(width), height // 4)
        self._source.setGeometry(0, top, width, height - top)
        for at, (_, chart) in enumerate(shown):
            chart.setGeometry(at * width // len(shown), 0, width // len(shown), top)
        self.page.resize(width, height)

    def _place(self, width: int, height: int) -> int:
        """Returns the height that it took."""
        if not (shown := [at for at, found in enumerate(self.findings) if found]):
            return 0
        charts, tables = [self.charts[at] for at in shown], [self.tables[at] for at in shown]
        scale, pictures = theme.scale_of(self), [f.picture for f in self.findings if f]
        gap, under = round(_GAP * scale), round(_UNDER_CHART * scale)
        wanted = [table.cells.sizeHint().width() for table in tables]
        spare, half = width - sum(wanted) - gap * (len(shown) - 1), (width - gap) // 2
        least = round(_CHART_HEIGHT * scale)
        crowded = any(picture.places > _FEW_PLACES for picture in pictures)
        if len(shown) == 1:
            chart, table, needed = charts[0], tables[0], tables[0].heightForWidth(width)
            tall = needed > (height - least if crowded else 0.4 * height)
            if tall and spare > _CHART_WIDTH * scale:
                room = max(wanted[0], round(0.4 * width))
                chart.setGeometry(0, 0, width - room - gap, height)
                table.setGeometry(width - room, 0, room, min(table.heightForWidth(room), height))
            else:
                top = max(height - needed, least)
                chart.setGeometry(0, 0, width, top - under)
                table.setGeometry(0, top, width, height - top)
            return height
        first = min(max(half, wanted[0]), wanted[0] + spare) if spare >= 0 else half
        sides, whole = [(0, first), (first + gap, width - first - gap)], [(0, width)] * 2
        spans = sides if spare >= 0 else whole
        stacked = crowded or any(len(picture.panels) > _FEW_PANELS for picture in pictures)
        most = height - least if spans is sides and not stacked else height
        heights = [
            min(table.heightForWidth(room), most)
            for table, (_, room) in zip(tables, spans, strict=True)
        ]
        below = max(heights) if spans is sides else sum(heights) + under
        top = max(height - below, 2 * round(_LOW_CHART * scale) if stacked else least)
        for at, (chart, table) in enumerate(zip(charts, tables, strict=True)):
            if stacked:
                chart.setGeometry(0, at * (top // 2), width, top // 2 - under)
            else:
                chart.setGeometry(sides[at][0], 0, sides[at][1], top - under)
            down = heights[0] + under if at and spans is whole else 0
            table.setGeometry(spans[at][0], top + down, spans[at][1], heights[at])
        return top + below
