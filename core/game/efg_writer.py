"""Writing a game as .efg text that reads back as exactly the same game."""

from fractions import Fraction

from core.errors import InputError
from core.game.tree import Game, Outcome

_DIGITS = 60  # that the reader takes on each side of a point or a slash
_EXPONENTS = sorted(range(-99, 100), key=abs)


def efg_text(game: Game) -> str:
    players = " ".join(map(as_text, game.players))
    lines = [f"EFG 2 R {as_text(game.title)} {{ {players} }}", as_text(game.comment)]
    outcomes: dict[Outcome, int] = {}
    for index, node in enumerate(game.nodes):
        if node.infoset is not None:
            infoset = game.infosets[node.infoset]
            line = f"p {as_text(node.label)} {infoset.player + 1} {infoset.number}"
            if game.members[node.infoset][0] == index:
                line += f" {as_text(infoset.label)} {{ {' '.join(map(as_text, infoset.actions))} }}"
        elif node.chance:
            moves = " ".join(f"{as_text(m.label)} {as_number(m.probability)}" for m in node.chance)
            line = f'c {as_text(node.label)} {index + 1} "" {{ {moves} }}'
        else:
            line = f"t {as_text(node.label)}"
        if outcome := node.outcome:
            number = outcomes.setdefault(outcome, len(outcomes) + 1)
            payoffs = ", ".join(map(as_number, outcome.payoffs))
            lines.append(f"{line} {number} {as_text(outcome.label)} {{ {payoffs} }}")
        else:
            lines.append(f"{line} 0")
    return "\n".join(lines)


def as_text(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def as_number(value: Fraction) -> str:
    limit = 10**_DIGITS
    if max(abs(value.numerator), value.denominator) < limit:
        return str(value)
    for exponent in _EXPONENTS:
        digits = abs(value) * Fraction(10) ** (_DIGITS - exponent)
        if digits.denominator == 1 and digits < limit**2:
            whole, decimals = divmod(digits.numerator, limit)
            mantissa = f"{whole}.{decimals:0{_DIGITS}}".rstrip("0")
            return f"{'-' if value < 0 else ''}{mantissa}e{exponent}"
    raise InputError(f"The game's number {float(value):g} has too many digits to be saved exactly.")
