"""Reading a payoff formula, and saying where a wrong one is wrong."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, lru_cache

from core.errors import InputError, listed, quoted

MAX_CHARACTERS = 400
OWN, PLAYERS, OTHER, TIED = "own", "players", "other", "tied"
SUM, MIN, MAX = STATISTICS = "others_sum", "others_min", "others_max"
VARIABLES = (OWN, PLAYERS, *STATISTICS, TIED, OTHER)
FUNCTIONS = ("min", "max", "abs")
_TYPOGRAPHIC = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="}
)
_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.BoolOp, ast.IfExp)
_OPERATORS = (
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.USub, ast.UAdd, ast.Not, ast.And, ast.Or),
    *(ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
)


class FormulaError(InputError):
    """`span` is of the characters at fault, in the text as `tidied` gives it."""

    def __init__(self, text: str, span: range, cause: str) -> None:
        part = quoted(text[span.start : span.stop])
        super().__init__(f"payoff, character {span.start + 1}, {part}: {cause}")
        self.span, self._made_of = span, (text, span, cause)

    def __reduce__(self) -> tuple[type, tuple[str, range, str]]:
        return FormulaError, self._made_of  # so that it can come back from a worker process


@dataclass(frozen=True, eq=False)
class Formula:
    text: str
    tree: ast.expr

    @cached_property
    def names(self) -> list[ast.Name]:
        """Each use of a variable or a parameter, from left to right."""
        nodes = list(ast.walk(self.tree))
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        names = [node for node in nodes if isinstance(node, ast.Name) and node not in called]
        return sorted(names, key=lambda name: name.col_offset)

    @property
    def operations(self) -> int:
        return sum(isinstance(node, (*_OPERATIONS, ast.Call)) for node in ast.walk(self.tree))

    def uses(self, name: str) -> bool:
        return any(node.id == name for node in self.names)

    def error(self, node: ast.expr, cause: str) -> FormulaError:
        encoded = self.text.encode()  # Python counts the places in bytes
        start, stop = (len(encoded[:at].decode()) for at in (node.col_offset, node.end_col_offset))
        return FormulaError(self.text, range(start, stop), cause)


def tidied(text: str) -> str:
    """On one line, and with the signs of a keyboard in place of those of print."""
    return " ".join(text.translate(_TYPOGRAPHIC).split())


@lru_cache(maxsize=8)  # each move of a slider makes the game anew
def parse_formula(typed: str) -> Formula:
    text = tidied(typed)
    if not text:
        raise InputError("payoff: the formula is empty.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"payoff: a formula can have at most {MAX_CHARACTERS} characters.")
    _check_characters(text)
    try:
        formula = Formula(text, ast.parse(text, mode="eval").body)
    except SyntaxError as error:
        start = min((error.offset or len(text)), len(text)) - 1
        stop = max((error.end_offset or 0) - 1, start + 1)
        raise FormulaError(text, range(start, stop), _cause_of(error, text)) from None
    for node in ast.walk(formula.tree):
        if isinstance(node, ast.expr) and (cause := _why_not_allowed(node)):
            raise formula.error(node, cause)
    return formula


def _check_characters(text: str) -> None:
    """The usual mistakes, which Python would misread or name in its own words."""
    mistakes = {
        r"\^": "write ** for a power.",
        r"(?<![<>=!])=(?!=)": "write == to compare, and no name in front of the formula.",
        r"[^\w .,()+\-*/<>=!]": "a formula cannot have this sign.",
        r"(?<![\w.])[\d.]+(?:[eE][-+]?\d+)?+(?:[^\W\d]| ?\()": "write * to multiply.",
    }
    for pattern, cause in mistakes.items():
        if found := re.search(pattern, text):
            raise FormulaError(text, range(*found.span()), cause)


def _cause_of(error: SyntaxError, text: str) -> str:
    if text.count("(") != text.count(")"):
        return "the brackets do not pair up."
    if "else" in error.msg or re.search(r"^if\b|\bthen\b", text):
        return "a condition is written a if test else b."
    return "the formula cannot be read here. Is a number or a sign such as * missing?"


def _why_not_allowed(node: ast.expr) -> str:
    if isinstance(node, ast.Tuple):
        return "a comma only parts the numbers of min and max. Write decimals with a point."
    if isinstance(node, ast.Call):
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        if name not in FUNCTIONS:
            return f"the functions are {listed(list(FUNCTIONS))}. Write * to multiply."
        if name == "abs":
            return "" if len(node.args) == 1 and not node.keywords else "abs takes one number."
        is_right = len(node.args) > 1 and not node.keywords
        return "" if is_right else f"{name} takes two or more numbers."
    if isinstance(node, ast.Constant):
        is_number = type(node.value) in (int, float)
        return "" if is_number else "this is not a number."
    signs = (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
    if isinstance(node, ast.Name) or (
        isinstance(node, _OPERATIONS) and all(isinstance(sign, _OPERATORS) for sign in signs)
    ):
        return ""
    return "a formula has numbers, names, + - * / **, comparisons, if and else, min, max and abs."


def check_names(formula: Formula, parameters: Collection[str], players: int) -> None:
    known = [*VARIABLES, *parameters]
    for node in formula.names:
        if node.id not in known:
            near = get_close_matches(node.id.lower(), known, 1)
            hint = f"Is it {near[0]}?" if near else f"The names are {listed(known, most=12)}."
            raise formula.error(node, f"this is no variable or parameter. {hint}")
        if node.id == OTHER and players != 2:
            raise formula.error(node, f"it needs two players. Use {listed([*STATISTICS], 'or')}.")
        if node.id == TIED and not (formula.uses(MIN) or formula.uses(MAX)):
            raise formula.error(node, f"it counts the others at {MIN} or {MAX}, so needs one.")
    used = [node for node in formula.names if node.id in STATISTICS]
    if second := next((node for node in used if node.id != used[0].id), None):
        raise formula.error(second, f"a formula can use only one of {listed([*STATISTICS])}.")
