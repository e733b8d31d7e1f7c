"""Reading Gambit's workbook, .gbt, which holds an .efg or .nfg file between two tags.

It only looks like XML: Gambit escapes nothing, so a label may hold a bare & or <. No XML parser
would take that, and without one no declared entity is ever expanded.
"""

import html
import re

from core.errors import InputError
from core.game.efg import parse_efg
from core.game.nfg import parse_nfg
from core.game.tree import Game

_PARSERS = {"efgfile": parse_efg, "nfgfile": parse_nfg}
_FIRST_TAG = re.compile(r"<(efgfile|nfgfile|!DOCTYPE|!ENTITY)\b>?")
_ESCAPE = re.compile("&(amp|lt|gt|quot|apos);")  # which other programs write, and Gambit reads


def parse_gbt(text: str, source: str) -> Game:
    """`source` names the file in messages. The colours, layout and equilibria are passed over."""
    tag = _FIRST_TAG.search(text)
    if tag is None:
        raise InputError(
            f"{source}: this is not a Gambit workbook: it has no <efgfile> or <nfgfile>."
        )
    lines_above = text.count("\n", 0, tag.end())
    place = f"{source}, line {lines_above + 1}"
    if tag[1] not in _PARSERS:
        raise InputError(
            f"{place}: the file declares XML entities or a type, as Gambit never does."
        )
    end = text.rfind(f"</{tag[1]}>", tag.end())
    if end < 0:
        raise InputError(f"{place}: <{tag[1]}> is never closed. Is the file cut short?")
    game = _ESCAPE.sub(lambda found: html.unescape(found[0]), text[tag.end() : end])
    padded = "\n" * lines_above + game  # so that messages count the file's lines
    return _PARSERS[tag[1]](padded, source)
