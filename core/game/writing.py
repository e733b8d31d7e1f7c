"""Writing Gambit's formats. An .efg text reads back as exactly the same game."""

from collections.abc import Sequence
from fractions import Fraction

from core.errors import InputError
from core.game.tree import Game, Outcome

_DIGITS = 60  # that the reader takes on each side of a point or a slash
_EXPONENTS = sorted(range(-99, 100), key=abs)


def efg_text(game: Game) -> str:
    lines = [f"EFG 2 R {as_text(game.title)} {_listed(game.players)}", as_text(game.comment)]
    outcomes: dict[Outcome, int] = {}
    for index, node in enumerate(game.nodes):
        if node.infoset is not None:
            infoset = game.infosets[node.infoset]
            line = f"p {as_text(node.label)} {infoset.player + 1} {infoset.number}"
            if game.members[node.infoset][0] == index:
                line += f" {as_text(infoset.label)} {_listed(infoset.actions)}"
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


def table_text(game: Game, labels: Sequence[Sequence[str]], cells: Sequence[Outcome]) -> str:
    """As .nfg, in the layout that keeps the outcomes' names.

    `labels` name each player's strategies, and `cells` run through the first's fastest.
    """
    lines = [f"NFG 1 R {as_text(game.title)} {_listed(game.players)}", "{"]
    lines += [*map(_listed, labels), "}", as_text(game.comment), "{"]
    numbers: dict[Outcome, int] = {}
    body = []
    for outcome in cells:
        if outcome not in numbers:
            numbers[outcome] = len(numbers) + 1
            payoffs = ", ".join(map(as_number, outcome.payoffs))
            lines.append(f"{{ {as_text(outcome.label)} {payoffs} }}")
        body.append(str(numbers[outcome]))
    width = len(labels[0])
    rows = (" ".join(body[at : at + width]) for at in range(0, len(body), width))
    return "\n".join([*lines, "}", *rows])


def _listed(labels: Sequence[str]) -> str:
    return f"{{ {' '.join(map(as_text, labels))} }}"
