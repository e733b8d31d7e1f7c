"""Writing a table of outcomes as .nfg text, in the layout that keeps their names."""

from collections.abc import Sequence

from core.game.efg_writer import as_number, as_text
from core.game.tree import Game, Outcome
from core.jobs import checkpoint


def table_text(game: Game, labels: Sequence[Sequence[str]], cells: Sequence[Outcome]) -> str:
    """`labels` name each player's strategies, and `cells` run through the first's fastest."""
    lines = [f"NFG 1 R {as_text(game.title)} {_listed(game.players)}", "{"]
    lines += [*map(_listed, labels), "}", as_text(game.comment), "{"]
    numbers: dict[Outcome, int] = {}
    body = []
    for at, outcome in enumerate(cells):
        if outcome not in numbers:
            numbers[outcome] = len(numbers) + 1
            payoffs = ", ".join(map(as_number, outcome.payoffs))
            lines.append(f"{{ {as_text(outcome.label)} {payoffs} }}")
        body.append(str(numbers[outcome]))
        checkpoint(at / len(cells))
    width = len(labels[0])
    rows = (" ".join(body[at : at + width]) for at in range(0, len(body), width))
    return "\n".join([*lines, "}", *rows])


def _listed(labels: Sequence[str]) -> str:
    return f"{{ {' '.join(map(as_text, labels))} }}"
