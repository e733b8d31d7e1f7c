"""The tree as a LaTeX document. The drawing that paints the window's tree gives its places."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from core.tables.latex import escaped, needs_unicode_engine
from gui import theme
from gui.export.picture import MARK
from gui.game.tree import texts
from gui.game.tree.drawing import TreeDrawing

_POINTS_A_PIXEL = 0.75
_LONGEST_LABEL = 40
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


def _text(text: str) -> str:
    return escaped(text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…")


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

    def colour(self, node: int) -> str:
        index = self.game.nodes[node].infoset
        return "chance" if index is None else f"player{self.game.infosets[index].player + 1}"

    def head(self) -> Iterator[str]:
        size = 2 * self.drawing.node_radius * _POINTS_A_PIXEL
        font = r"\normalsize" if self.layout.is_shape else r"\scriptsize"
        yield rf"\begin{{tikzpicture}}[x={_POINTS_A_PIXEL}pt, y=-{_POINTS_A_PIXEL}pt, font={font},"
        yield "  branch/.style={line cap=round, line join=round},"
        yield "  infoset/.style={dashed, line width=1.2pt},"
        yield f"  mover/.style={{circle, text=white, inner sep=0pt, minimum size={size:g}pt}}]"
        for player in range(len(self.game.players)):
            colour = theme.player_colour(player)[1:].upper()
            yield rf"\definecolor{{player{player + 1}}}{{HTML}}{{{colour}}}"
        yield rf"\definecolor{{chance}}{{HTML}}{{{theme.MUTED[1:].upper()}}}"

    def links(self) -> Iterator[str]:
        for first, second in self.layout.links.tolist():
            path = self.drawing.link(self.points[first], self.points[second], range(first, second))
            yield rf"\draw[infoset, {self.colour(first)}] {_route(path)};"

    def branches(self) -> Iterator[str]:
        for node, parent in self.arrivals:
            width = self.drawing.branch_width(node) * _POINTS_A_PIXEL
            route = _route(self.drawing.branch(self.points[parent], self.points[node]))
            yield rf"\draw[branch, {self.colour(parent)}, line width={width:.2f}pt] {route};"

    def moves(self) -> Iterator[str]:
        drawing = self.drawing
        for node, parent in self.arrivals:
            start, end = self.points[parent], self.points[node]
            along, at, clear = end - start, (start + end) / 2, drawing.branch_width(node) / 2
            name = _text(texts.move_name(self.game, node))
            play = drawing.play if self.layout.is_shape else None
            if not self.layout.is_shape:
                short = 0 if node in self.layout.leaf_numbers else 11
                side, at = "above left", end - QPointF(short, clear)
            elif abs(along.x()) > abs(along.y()):
                side = (
                    "above" if not along.y() else "above left" if along.y() < 0 else "above right"
                )
                at -= QPointF(0, clear + 2)
            else:
                side = "right" if along.x() > 0 else "left"
                at += QPointF(clear + 5 if along.x() > 0 else -clear - 5, -4)
            number = texts.move_probability(self.game, play, node)
            words = rf"\textcolor{{{self.colour(parent)}}}{{{name}}} {number}".strip()
            yield rf"\node[{side}, inner sep=1.5pt] at {_at(at)} {{{words}}};"

    def nodes(self) -> Iterator[str]:
        for node in self.shown:
            point = self.points[node]
            if inside := self.layout.folded.get(node):
                yield rf"\node[right=8pt, chance] at {_at(point)} {{+ {inside:,} outcomes}};"
            if node in self.layout.leaf_numbers:
                yield self._leaf(node)
            elif (index := self.game.nodes[node].infoset) is None:
                yield rf"\draw[chance, thick, fill=white] {_at(point)} circle (4pt);"
            else:
                number = self.game.infosets[index].player + 1
                yield rf"\node[mover, fill={self.colour(node)}] at {_at(point)} {{{number}}};"

    def _leaf(self, node: int) -> str:
        leaf, point = self.layout.leaf_numbers[node], self.points[node]
        payoffs = ", ".join(
            rf"\textcolor{{player{player}}}{{{escaped(payoff)}}}"
            for player, payoff in enumerate(texts.payoffs(self.game, leaf), 1)
        )
        name = rf"\textcolor{{chance}}{{{_text(self.game.leaf_names[leaf])}}}"
        more = f"{name} {escaped(self.drawing.share(node))}".strip()
        if self.layout.is_shape:
            below = point + QPointF(12 if self.layout.places[node, 1] < 0.5 else 0, 8)
            return rf"\node[below, align=center] at {_at(below)} {{{payoffs}\\{more}}};"
        right = QPointF(self.drawing.frame().right() + 4, point.y())
        leader = ""
        if point.x() + 12 < right.x():
            leader = rf"\draw[chance, dotted] {_at(point)} -- {_at(right)};"
        return rf"{leader}\node[right] at {_at(right)} {{{payoffs}\quad {more}}};"


def tikz(drawing: TreeDrawing, synthetic: bool) -> str:
    tree = _Tree(drawing)
    lines = [*tree.head(), *tree.links(), *tree.branches(), *tree.moves(), *tree.nodes()]
    if synthetic:
        lines.append(rf"\node[above left, draw] at (current bounding box.north east) {{{MARK}}};")
    source = "\n".join([*lines, r"\end{tikzpicture}%", ""])
    note = _UNICODE if needs_unicode_engine(source) else ""
    return note + _BEFORE + source + _AFTER
