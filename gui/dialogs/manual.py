"""The manual: the pages in docs/, and those that the program writes about itself."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QEvent, QPoint, QSignalBlocker, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextImageFormat,
    QTextTable,
)
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QTextBrowser, QWidget

from core.files import RESOURCES
from gui import theme
from gui.widgets.controls import button, name_control
from gui.widgets.dialog import Dialog
from gui.widgets.keys import key_text, with_native_keys
from gui.widgets.layouts import USUAL, column, fill, row

DOCS = RESOURCES.parent / "docs"
_HEADING_PIXELS = {1: 26, 2: 20, 3: 17}
_MARGIN = 22
_PICTURE = QTextDocument.ResourceType.ImageResource
_SMOOTH = Qt.TransformationMode.SmoothTransformation


def page_names() -> list[str]:
    """In the order of the contents."""
    linked = re.findall(r"\]\(([\w-]+\.md)", (DOCS / "index.md").read_text(encoding="utf-8"))
    return list(dict.fromkeys(["index.md", *linked, *sorted(p.name for p in DOCS.glob("*.md"))]))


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

    def show_text(self, text: str, anchor: str) -> None:
        document = QTextDocument(self)
        document.setLayoutEnabled(False)  # until it has its styles and its width
        self._compose(document, text)
        if (old := self.document()).parent() is self:
            old.deleteLater()
        self.setDocument(document)
        document.setLayoutEnabled(True)
        blocks = (block for block in _blocks(document) if block.blockFormat().headingLevel())
        self.scroll_to({anchor_of(each.text()): each.position() for each in blocks}.get(anchor, 0))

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

    def top_position(self) -> int:
        """In the text, of the line at the top."""
        if not self.verticalScrollBar().value():
            return 0
        self.document().size()  # ends the layout; half done, it gives a far-off position
        return self.cursorForPosition(QPoint(0, 0)).position()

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
                self._add_picture(cursor.document(), look, scale)
            cursor.setPosition(block.position() + piece.start)
            cursor.setPosition(cursor.position() + piece.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(look)

    def _add_picture(self, document: QTextDocument, look: QTextImageFormat, scale: float) -> None:
        """As wide as the text."""
        width = self.width() - round((2 * _MARGIN + 16) * scale)
        picture = QImage(str(DOCS / look.name()))
        look.setWidth(width)
        look.setHeight(round(width * picture.height() / picture.width()))
        picture = picture.scaledToWidth(round(width * self.devicePixelRatioF()), _SMOOTH)
        document.addResource(_PICTURE, QUrl(look.name()), picture)


class Manual(Dialog):
    def __init__(self, window: QWidget, written: dict[str, str]) -> None:
        """`written` holds the Markdown of the pages that are not files."""
        super().__init__(window)
        self._restyle_timer = QTimer(self, singleShot=True, interval=60)
        self._restyle_timer.timeout.connect(self._restyle)
        self.setWindowTitle("Selten Lab manual")
        files = {name: (DOCS / name).read_text(encoding="utf-8") for name in page_names()}
        self._texts = {name: with_native_keys(text) for name, text in files.items()} | written
        self._visited: list[str] = []
        self.contents, self.page = QListWidget(), Page()
        self.contents.setObjectName("contents")
        self.contents.setWordWrap(True)
        self.contents.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems([t.partition("\n")[0].lstrip("# ") for t in self._texts.values()])
        name_control(self.contents, "Contents", "The pages of the manual.")
        self.back = button("Back", f"The page before ({key_text('Alt+Left')})", self._go_back)
        self.back.setShortcut("Alt+Left")
        self.back.setEnabled(False)
        close = button("Close", "Close the manual (Esc)", self.close)
        side = column(self.contents, row(self.back, None, close), spacing=USUAL)
        side.setContentsMargins(8, 8, 2, 8)
        fill(QHBoxLayout(self), (side, 1), (self.page, 3), spacing=USUAL)
        self.contents.currentRowChanged.connect(lambda at: self.go_to(list(self._texts)[at]))
        self.page.anchorClicked.connect(lambda link: self.go_to(link.toString()))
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
        self.page.show_text(self._texts[name], anchor)
        self.back.setEnabled(len(self._visited) > 1)
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(list(self._texts).index(name))

    @property
    def _look(self) -> object:
        return theme.NAME, theme.scale_of(self.page), self.page.width()

    def _restyle(self) -> None:
        if self.isVisible() and self._visited and self._look != self._styled:
            top = self.page.top_position()
            self._show_place()
            self.page.scroll_to(top)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle_timer.start()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._restyle_timer.start()
        super().changeEvent(event)
