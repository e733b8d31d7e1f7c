"""The marks in a scene's texts: lines, lists, **bold**, and $maths$. All else stays as typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_ITEM = re.compile(r"(\s*)(-|[0-9]{1,3}\.)\s+(?=\S)")
# Maths has no space just inside its dollar signs and no digit after them, so prices stay text.
_MATHS = r"\$(?!\s)(?:\\.|[^$\\])+(?<!\s)\$(?![0-9])"
_TOKEN = re.compile(rf"(\\[$*]|\*\*|\$\$(?:\\.|[^$\\])+\$\$|{_MATHS})")


@dataclass(frozen=True)
class Span:
    text: str  # maths keeps its dollar signs
    bold: bool = False
    is_maths: bool = False


@dataclass(frozen=True)
class Paragraph:
    spans: tuple[Span, ...]  # none for an empty line
    marker: str = ""  # of an item in a list
    depth: int = 0  # 1 in a list, and 2 in a list within it

    @property
    def is_formula(self) -> bool:
        """Maths on a line of its own."""
        return len(self.spans) == 1 and self.spans[0].is_maths and not self.marker


def paragraphs(text: str) -> Iterator[Paragraph]:
    """One for each line."""
    for line in text.rstrip().splitlines():
        if item := _ITEM.match(line):
            depth = 2 if len(item[1].expandtabs()) > 1 else 1
            marker = "•–"[depth - 1] if item[2] == "-" else item[2]
            yield Paragraph(tuple(_spans(line[item.end() :])), marker, depth)
        else:
            yield Paragraph(tuple(_spans(line)))


def one_line(text: str) -> str:
    """Spaces that must not break are kept."""
    return re.sub(r"\s+", " ", text, flags=re.ASCII).strip()


def _spans(line: str) -> Iterator[Span]:
    parts = _TOKEN.split(one_line(line))  # text and tokens in turn
    switches, bold = _bold_marks(parts), False
    for at, part in enumerate(parts):
        is_token = at % 2 == 1
        if at in switches:
            bold = not bold
        elif is_token and part.startswith("\\"):
            yield Span(part[1], bold)
        elif part:
            yield Span(part, bold, is_token and part.startswith("$"))


def _bold_marks(parts: list[str]) -> set[int]:
    """Those that pair up around words. So 2 ** 3 stays as typed."""
    marks: set[int] = set()
    opened = None
    for at in range(1, len(parts), 2):
        if parts[at] != "**":
            continue
        if opened is not None and not parts[at - 1].endswith(" "):
            marks |= {opened, at}
            opened = None
        elif not parts[at + 1].startswith(" "):
            opened = at
    return marks
