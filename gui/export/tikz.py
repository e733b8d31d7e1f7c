"""The tree, the payoff table or the surface as LaTeX. The window's drawings give the places."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from core.tables.latex import escaped, needs_unicode_engine
from gui import theme
from gui.export.picture import MARK
from gui.game.matrix.marks import Mark, Shape, Words
from gui.game.pane import GamePane
from gui.game.tree.drawing import TreeDrawing
from gui.game.tree.labels import Word
from gui.theme.drawing import CENTRE, LEFT, RIGHT

_POINTS_A_PIXEL = 0.75
_TYPE_SIZE = 0.62  # points for a pixel of text: less, since TeX's letters are wider
_ANCHORS = {LEFT: "west", CENTRE: "center", RIGHT: "east"}
_UNICODE = "% Some letters need XeLaTeX, and a font that has them.\n"
_BEFORE = r"""% For your own document, copy the tikzpicture. It needs \usepackage{tikz} only.
\documentclass{article}
\usepackage{tikz}
\begin{document}
\setbox0=\hbox{%
"""
_AFTER = r"""}
% The page is cut to the picture.
\pdfpagewidth=\dimexpr\wd0+20pt \pdfpageheight=\dimexpr\ht0+\dp0+20pt
\hoffset=\dimexpr10pt-1in \voffset=\hoffset
\shipout\box0
\end{document}
"""


def _at(point: QPointF) -> str:
    return f"({point.x():.1f},{point.y():.1f})"


def _route(path: QPainterPath) -> str:
    kinds, words, joint = QPainterPath.ElementType, [], " and "
    for element in map(path.elementAt, range(path.elementCount())):
        if element.type == kinds.CurveToDataElement:
            word, joint = joint, " .. " if joint == " and " else " and "
        elif element.isCurveTo():
            word = " .. controls "
        else:
            word = " -- " if element.isLineTo() else ""
        words.append(word + _at(QPointF(element.x, element.y)))
    return "".join(words)


class _Tree:
    def __init__(self, drawing: TreeDrawing) -> None:
        self.drawing, self.game, self.layout = drawing, drawing.game, drawing.layout
        self.points = [QPointF(x, y) for x, y in drawing.points().tolist()]
        self.shown = [node for node, shown in enumerate(self.layout.shown) if shown]
        self.arrivals = [(node, int(self.layout.parents[node])) for node in self.shown[1:]]
        players = range(len(self.game.players))
        self.colours = {theme.player_colour(at): f"player{at + 1}" for at in reversed(players)}
        self.colours |= {theme.MUTED: "chance", theme.ERROR_INK: "red!60!black"}

    def colour(self, node: int) -> str:
        return self.colours[self.drawing.colour(node)]

    def head(self) -> Iterator[str]:
        size = 2 * self.drawing.node_radius * _POINTS_A_PIXEL
        font = r"\normalsize" if self.layout.is_shape else r"\scriptsize"
        yield rf"\begin{{tikzpicture}}[x={_POINTS_A_PIXEL}pt, y=-{_POINTS_A_PIXEL}pt, font={font},"
        yield "  branch/.style={line cap=round, line join=round},"
        yield "  words/.style={inner sep=0pt},"
        yield "  boxed/.style={draw, rounded corners=2pt, inner sep=2pt},"
        yield "  infoset/.style={dashed, line width=1.2pt},"
        yield f"  mover/.style={{circle, text=white, inner sep=0pt, minimum size={size:g}pt}}]"
        for player in range(len(self.game.players)):
            colour = theme.player_colour(player)[1:].upper()
            yield rf"\definecolor{{player{player + 1}}}{{HTML}}{{{colour}}}"
        yield rf"\definecolor{{chance}}{{HTML}}{{{theme.MUTED[1:].upper()}}}"

    def outlines(self) -> Iterator[str]:
        for rect in map(self.drawing.outline, self.drawing.outlined()):
            corners = f"{_at(rect.topLeft())} rectangle {_at(rect.bottomRight())}"
            yield rf"\draw[chance, rounded corners] {corners};"

    def links(self) -> Iterator[str]:
        for first, second in self.layout.links.tolist():
            path = self.drawing.link(self.points[first], self.points[second], first, second)
            yield rf"\draw[infoset, {self.colour(first)}] {_route(path)};"

    def branches(self) -> Iterator[str]:
        for node, parent in self.arrivals:
            start, end = self.points[parent], self.points[node]
            width = self.drawing.branch_width(node) * _POINTS_A_PIXEL
            route = _route(self.drawing.branch(start, end))
            yield rf"\draw[branch, {self.colour(parent)}, line width={width:.2f}pt] {route};"
            if node in self.drawing.markup.cut:
                for line in self.drawing.cut_marks(start, end):
                    yield rf"\draw[thick] {_at(line.p1())} -- {_at(line.p2())};"

    def nodes(self) -> Iterator[str]:
        for node in self.shown:
            point = self.points[node]
            if self.drawing.is_end(node) and (line := self.drawing.leader(point)):
                yield rf"\draw[chance, dotted] {_at(line.p1())} -- {_at(line.p2())};"
            if (index := self.game.nodes[node].infoset) is not None:
                number = self.game.infosets[index].player + 1
                yield rf"\node[mover, fill={self.colour(node)}] at {_at(point)} {{{number}}};"
            elif self.game.nodes[node].chance:
                yield rf"\draw[chance, thick, fill=white] {_at(point)} circle (4pt);"

    def labels(self) -> Iterator[str]:
        for label in self.drawing.labels_of(self.shown):
            rect, style = label.rect, f"words, anchor={_ANCHORS[label.align]}"
            at = QPointF(rect.left() + label.align * rect.width(), rect.center().y())
            if label.box:
                style += ", boxed, fill=yellow!30" if label.box == "filled" else ", boxed"
            size = min(round(label.words[0].font.pixelSize() * _TYPE_SIZE), 10)
            font = rf"font=\fontsize{{{size}}}{{{size}}}\selectfont"
            text = "".join(map(self._word, label.words))
            yield rf"\node[{style}, {font}] at {_at(at)} {{{text}}};"

    def _word(self, word: Word) -> str:
        text = rf"\textcolor{{{self.colours.get(word.colour, 'black')}}}{{{escaped(word.text)}}}"
        return f"{text} " if word.text.endswith(" ") else text


def _tree_lines(drawing: TreeDrawing) -> list[str]:
    tree = _Tree(drawing)
    lines = [*tree.head(), *tree.outlines(), *tree.links(), *tree.branches()]
    return [*lines, *tree.nodes(), *tree.labels()]


def _words(words: Words, colours: dict[str, str]) -> str:
    runs = []
    for text, colour, underlined in words.runs:
        own = escaped(text) + (" " if text.endswith(" ") else "")
        own = rf"\underline{{{own}}}" if underlined else own
        runs.append(rf"\textcolor{{{colours[colour]}}}{{{own}}}")
    size = min(round(words.pixels * _TYPE_SIZE), 10)
    font = rf"\fontsize{{{size}}}{{{size}}}\selectfont" + (r"\bfseries" if words.bold else "")
    anchor = "mid" if words.align == CENTRE else f"mid {_ANCHORS[words.align]}"
    options = f"anchor={anchor}, font={font}" + (", rotate=90" if words.upward else "")
    return rf"\node[{options}] at {_at(words.at)} {{{''.join(runs)}}};"


def _table_lines(marks: list[Mark]) -> Iterator[str]:
    used = {run.colour for mark in marks if isinstance(mark, Words) for run in mark.runs}
    used |= {mark.colour for mark in marks if isinstance(mark, Shape)}
    players = {colour: f"player{at}" for at, colour in enumerate(theme.PLAYERS, 1)}
    colours = {c: players.get(c, f"shade{at}") for at, c in enumerate(sorted(used), 1)}
    yield rf"\begin{{tikzpicture}}[x={_POINTS_A_PIXEL}pt, y=-{_POINTS_A_PIXEL}pt, inner sep=0pt]"
    for colour, name in colours.items():
        yield rf"\definecolor{{{name}}}{{HTML}}{{{colour[1:].upper()}}}"
    for mark in marks:
        if isinstance(mark, Words):
            yield _words(mark, colours)
        elif mark.width:
            look = f"{colours[mark.colour]}, line width={mark.width * _POINTS_A_PIXEL:.2f}pt"
            yield rf"\draw[{look}, line cap=rect] {_route(mark.path)};"
        else:
            yield rf"\fill[{colours[mark.colour]}!{100 * mark.opacity:.1f}] {_route(mark.path)};"


def tikz(pane: GamePane, synthetic: bool) -> str:
    """A picture for each form of the game that the pane shows."""
    pictures = [_tree_lines(pane.canvas.drawing)] if pane.shows_tree else []
    if pane.shows_table:
        pictures.append(list(_table_lines(list(pane.table.canvas.drawing().marks()))))
    if pane.shows_numbers:
        pictures.append(list(_table_lines(pane.numbers.canvas.marks())))
    if synthetic:
        mark = rf"\node[above left, draw] at (current bounding box.north east) {{{MARK}}};"
        pictures = [[*lines, mark] for lines in pictures]
    source = "\\qquad\n".join("\n".join([*lines, r"\end{tikzpicture}%", ""]) for lines in pictures)
    note = _UNICODE if needs_unicode_engine(source) else ""
    return note + _BEFORE + source + _AFTER
