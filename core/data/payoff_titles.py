"""The titles under which labs save what a subject earned in one period."""

import re
from collections.abc import Iterable, Mapping

from core.data.sheet import Column, letters_of

PAYOFF = "payoff"
IN_OTHER_UNITS = f"{PAYOFF} in other units"
OWN_PAYOFF = f"own {PAYOFF}"  # for a column that is only guessed, and cannot keep its title
# Patterns for a title's letters and digits, the likeliest first. None fits a total.
_WORDS = (
    "payoffs?",
    "profits?|gewinn",
    "earnings?|earned|income|auszahlung|verdienst|einkommen|ganancias?|guadagno|gains?",
    "points|punkte|puntos|reward",
)
_PERIOD = "(period|round|stage|runden?|perioden?)"
_UNIT = "(in)?(ecus?|points|tokens|taler|cents?|eur|euros?|usd)"
_AFTER = f"((this|per|in)?{_PERIOD})?(earned)?({_UNIT})?"


def is_earnings(title: str) -> bool:
    """Of a period or in total, whether or not it is checked against the game."""
    return bool(re.search("|".join(_WORDS), letters_of(title)))


def likely_payoffs(columns: Mapping[str, Column]) -> str | None:
    """The title of the column that holds the payoff of each row's own subject."""
    return _likeliest(columns, (f"(player)?(own|my|your)?{_PERIOD}?({w}){_AFTER}" for w in _WORDS))


def likely_payoffs_of(columns: Mapping[str, Column], names: Iterable[str]) -> str | None:
    """Of one player, who goes by any of these names or numbers: p1_payoff, or ProfitBuyer."""
    whose = f"(p|player)?({'|'.join(filter(None, map(letters_of, names)))})"
    forms = (f"(player|group)?({whose}({word})|({word})(of)?{whose})" for word in _WORDS)
    return _likeliest(columns, forms)


def _likeliest(columns: Mapping[str, Column], patterns: Iterable[str]) -> str | None:
    """z-Tree and oTree always save their own column, which stays 0 if the lab used another."""
    words = {title: letters_of(title) for title in columns}
    named = [t for pattern in patterns for t, word in words.items() if re.fullmatch(pattern, word)]
    for digits in ("[1-9]", "0"):
        for title in named:
            if any(re.search(digits, label) for label in columns[title].labels):
                return title
    return None
