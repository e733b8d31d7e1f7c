"""The manual: the pages in docs/, and those that the program writes about itself."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QSignalBlocker, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QImageReader,
    QResizeEvent,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextImageFormat,
    QTextTable,
)
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QTextBrowser, QVBoxLayout, QWidget

from core.files import RESOURCES
from gui import theme
from gui.runtime.pacing import Pacer
from gui.runtime.turns import FreeTurns
from gui.theme.styling import Dialog
from gui.widgets.controls import button, name_control, row

DOCS = RESOURCES.parent / "docs"
_HEADING_PIXELS = {1: 26, 2: 20, 3: 17}
_MARGIN, _PICTURE_MILLISECONDS = 22, 10
_PICTURE = QTextDocument.ResourceType.ImageResource
_SMOOTH = Qt.TransformationMode.SmoothTransformation


def anchor_of(heading: str) -> str:
    """As a Markdown link names it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


class Page(QTextBrowser):
    """Qt sets Markdown tight and in fixed sizes and colours, so each page is styled afresh."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setObjectName("page")
        name_control(self, "Page", "Tab goes from link to link, and Enter follows one.")
        self._reading = FreeTurns(self, self._read_pictures, _PICTURE_MILLISECONDS)

    def steps_to_show(self, text: str, anchor: str) -> list[Callable[[], None]]:
        """The page stays as it is until the last."""
        document = QTextDocument(self)
        document.setLayoutEnabled(False)
        return [partial(self._compose, document, text), partial(self._show, document, anchor)]

    def _compose(self, document: QTextDocument, text: str) -> None:
        scale = theme.scale_of(self)
        document.setDefaultFont(self.font())
        document.setMarkdown(text)
        document.setDocumentMargin(_MARGIN * scale)
        document.setIndentWidth(24 * scale)
        edit = QTextCursor(document)
        edit.beginEditBlock()
        for block in _blocks(document):
            self._style(block, scale)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                form = table.format()
                form.setBorderCollapse(True)
                form.setBorder(1)
                form.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                form.setBorderBrush(QColor(theme.RULE))
                form.setCellSpacing(0)
                form.setCellPadding(5 * scale)
                form.setTopMargin(8 * scale)
                form.setBottomMargin(10 * scale)
                table.setFormat(form)
        edit.endEditBlock()

    def _show(self, document: QTextDocument, anchor: str) -> None:
        if (old := self.document()).parent() is self:
            old.deleteLater()
        self.setDocument(document)
        document.setLayoutEnabled(True)
        blocks = (block for block in _blocks(document) if block.blockFormat().headingLevel())
        self.scroll_to({anchor_of(each.text()): each.position() for each in blocks}.get(anchor, 0))
        self._reading.begin()

    def scroll_to(self, position: int) -> None:
        """In the text. That line comes to the top."""
        (cursor := QTextCursor(self.document())).setPosition(position)
        if position:
            self.moveCursor(QTextCursor.MoveOperation.End)
        self.setTextCursor(cursor)
        if not position:
            self.verticalScrollBar().setValue(0)  # with the margin

    def _style(self, block: QTextBlock, scale: float) -> None:
        cursor, form = QTextCursor(block), block.blockFormat()
        level, is_code = form.headingLevel(), form.hasProperty(QTextFormat.Property.BlockCodeFence)
        if is_code:
            form.setBackground(QColor(theme.GROUND))
            form.setNonBreakableLines(False)
        elif not cursor.currentTable():
            form.setTopMargin((18 if level > 1 else 4) * scale)
            form.setBottomMargin((2 if block.textList() else 8) * scale)
        cursor.setBlockFormat(form)
        for piece in block.textFormats():
            look = piece.format
            if level:
                look.clearProperty(QTextFormat.Property.FontSizeAdjustment)
            fixed = is_code or look.fontFixedPitch()
            look.clearProperty(QTextFormat.Property.FontPointSize)
            pixels = _HEADING_PIXELS.get(level, 14 if fixed else 16)
            look.setProperty(QTextFormat.Property.FontPixelSize, round(pixels * scale))
            if look.isAnchor():
                look.setForeground(QColor(theme.PLAYERS[0]))
                look.setFontUnderline(True)
            if look.isImageFormat():
                look = look.toImageFormat()
                self._leave_room(cursor.document(), look, scale)
            cursor.setPosition(block.position() + piece.start)
            cursor.setPosition(cursor.position() + piece.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(look)

    def _leave_room(self, document: QTextDocument, look: QTextImageFormat, scale: float) -> None:
        """As wide as the text. Reading the picture takes as long as the page, so it comes later."""
        width = self.width() - round((2 * _MARGIN + 16) * scale)
        size = QImageReader(str(DOCS / look.name())).size()
        look.setWidth(width)
        look.setHeight(round(width * size.height() / size.width()))
        blank = QImage(1, 1, QImage.Format.Format_RGB32)
        blank.fill(theme.GROUND)
        document.addResource(_PICTURE, QUrl(look.name()), blank)

    def _read_pictures(self) -> None:
        self._reading.stop()
        looks = (look.toImageFormat() for look in self.document().allFormats())
        widths = {look.name(): look.width() for look in looks if look.isValid() and look.width()}
        for name, width in widths.items():
            pixels = round(width * self.devicePixelRatioF())
            picture = QImage(str(DOCS / name)).scaledToWidth(pixels, _SMOOTH)
            self.document().addResource(_PICTURE, QUrl(name), picture)
            self.viewport().update()


class Manual(Dialog):
    def __init__(
        self, window: QWidget, pacer: Pacer, written: Mapping[str, Callable[[], str]]
    ) -> None:
        """`written` gives the Markdown of the pages that are not files."""
        super().__init__(window)
        self.setWindowTitle("Selten Lab manual")
        first = sorted(DOCS.glob("*.md"), key=lambda path: (path.stem != "window", path.stem))
        files = {path.name: path.read_text(encoding="utf-8") for path in first}
        self._texts = files | {name: write() for name, write in written.items()}
        self._pacer, self._visited = pacer, list[str]()
        self.contents, self.page = QListWidget(), Page()
        self.contents.setObjectName("contents")
        self.contents.setWordWrap(True)
        self.contents.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems([t.partition("\n")[0].lstrip("# ") for t in self._texts.values()])
        name_control(self.contents, "Contents", "The pages of the manual.")
        self.back = button("Back", "The page before (Alt+Left)", self._go_back)
        self.back.setShortcut("Alt+Left")
        self.back.setEnabled(False)
        close = button("Close", "Close the manual (Esc)", self.close)
        for control in (self.back, close):
            control.setAutoDefault(False)
        side = QVBoxLayout()
        side.setContentsMargins(8, 8, 2, 8)
        side.addWidget(self.contents)
        side.addWidget(row(self.back, None, close))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(side, 1)
        layout.addWidget(self.page, 3)
        self.contents.currentRowChanged.connect(lambda at: self.go_to(list(self._texts)[at]))
        self.page.anchorClicked.connect(lambda link: self.go_to(link.toString()))
        self._again = QTimer(self, singleShot=True, interval=60)
        self._again.timeout.connect(self._restyle)
        self._styled: object = None
        self.resize(theme.BASE_SIZE * 0.78 * self.scale)

    @property
    def place(self) -> str:
        return self._visited[-1]

    def go_to(self, link: str) -> None:
        """A page's file name, a heading's anchor after a #, or both."""
        if link.startswith("#"):
            link = self.place.partition("#")[0] + link
        if link.partition("#")[0] in self._texts:
            self._visited.append(link)
            self._show_place()

    def _go_back(self) -> None:
        self._visited.pop()
        self._show_place()

    def _show_place(self) -> None:
        name, _, anchor = self.place.partition("#")
        self._styled = self._look
        for step in self.page.steps_to_show(self._texts[name], anchor):
            self._pacer.do(step)
        self.back.setEnabled(len(self._visited) > 1)
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(list(self._texts).index(name))

    @property
    def _look(self) -> object:
        return theme.NAME, theme.scale_of(self.page), self.page.width()

    def _restyle(self) -> None:
        if self._pacer.has_steps:  # perhaps those of a new page
            self._again.start()
        elif self.isVisible() and self._visited and self._look != self._styled:
            top = self.page.cursorForPosition(QPoint(0, 0)).position()
            self._show_place()
            self._pacer.do(partial(self.page.scroll_to, top))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._again.start()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and "_again" in vars(self):
            self._again.start()
        super().changeEvent(event)
