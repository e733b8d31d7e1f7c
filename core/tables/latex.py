"""Any text as LaTeX that prints it, with no package."""

import re
import unicodedata

_APART = "\0"  # between two characters that would otherwise join, as -- does
_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma "
    "sigma tau upsilon varphi chi psi omega"
)
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_SYMBOLS = zip(
    "αβγδεζηθικλμνξοπρςστυφχψω" + "ΓΔΘΛΞΠΣΥΦΨΩ" + "≤≥×∞≠≈−",
    f"{_GREEK} {_CAPITALS} le ge times infty ne approx -".split(),
    strict=True,
)
_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {char: f"{{{char}}}" for char in "[]*"}  # after a row's end they would be its options
    | {char: f"$\\{name}$" if len(name) > 1 else f"${name}$" for char, name in _SYMBOLS}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": "--",
        _APART: "{}",
    }
)
# What pdfLaTeX sets by default, with the accents as separate characters.
_BUILT_IN = re.compile("[\0-\x7f\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327ßøØłŁæÆœŒı“”‘’€£°±…—]")


def escaped(text: str) -> str:
    plain = "".join(filter(str.isprintable, " ".join(unicodedata.normalize("NFC", text).split())))
    return re.sub("(?<=-)(?=-)", _APART, plain).translate(_ESCAPES)


def needs_unicode_engine(source: str) -> bool:
    return bool(_BUILT_IN.sub("", unicodedata.normalize("NFD", source)))
