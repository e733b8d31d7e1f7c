"""What the symbols in a rule's equation stand for."""

import re

from core.rules.rule import Rule

# By the text that calls for each in an equation.
_SHARED = {
    "<i>p</i>": "<i>p</i>: an action's probability",
    "′": "{primed}: next period's",
    "Σ": "Σ: sum over actions",
    "value": "value: expected payoff",
    "ex-ante value": "ex ante: in the whole game",
}


def symbols_of(rule: type[Rule]) -> str:
    """In the markup of the equation."""
    shared = [meaning for symbol, meaning in _SHARED.items() if symbol in rule.equation]
    primed = next(iter(re.findall(r"<i>\w</i>′", rule.equation)), "′")
    words = "; ".join((*rule.symbols, *shared)).replace("{primed}", primed)
    return words.replace(": ", ":\N{NO-BREAK SPACE}")
