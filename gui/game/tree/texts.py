"""The numbers and words on a tree."""

import re
from fractions import Fraction
from math import isnan

from core.arrays import Floats
from core.game.tree import Game


def percent(share: float) -> str:
    """Only what is certain reads 0% or 100%."""
    if 1e-12 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1 - 1e-12:
        return ">99.9%"
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def value(number: float) -> str:
    text = f"{number:,.2f}".rstrip("0").rstrip(".") if abs(number) < 1e5 else f"{number:.3g}"
    return "0" if text == "-0" else text.replace("-", "−")


def payoff_text(payoff: Fraction) -> str:
    """Exact where that is short."""
    if 10_000 % payoff.denominator == 0:
        text = f"{float(payoff):.10g}"
    elif payoff.denominator < 100 and abs(payoff.numerator) < 1000:
        text = str(payoff)
    else:
        text = f"{float(payoff):.4g}"
    return text.replace("-", "−")


def payoffs(game: Game, leaf: int) -> list[str]:
    return [payoff_text(payoff) for payoff in game.leaf_payoffs[leaf]]


def move_name(game: Game, node: int) -> str:
    parent, position = game.arrivals[node]
    return game.move_names(parent)[position]


def move_probability(game: Game, play: Floats | None, node: int) -> str:
    """Of the move into `node`; nothing if it is not known."""
    parent, position = game.arrivals[node]
    above = game.nodes[parent]
    if above.infoset is None:
        exact = above.chance[position].probability
        return str(exact) if exact.denominator <= 20 else f"{float(exact):.3g}"
    if play is None or isnan(share := play[game.row_into[node]]):
        return ""
    return probability(share)


def probability(share: float) -> str:
    if share in (0, 1) or 0.005 <= share < 0.995:
        return f"{share:.2f}"
    return (
        f"{min(max(share, 0.001), 0.999):.3f}"[1:] if 1e-9 < share < 1 - 1e-9 else f"{share:z.2f}"
    )


def widest_value(game: Game) -> str:
    """As long as the value of an action can get."""
    ends = (float(game.payoff_table.min()), float(game.payoff_table.max()))
    return max((value(int(end) + (0.11 if end >= 0 else -0.11)) for end in ends), key=len)


def folded(outcomes: int) -> str:
    return f"+ {outcomes:,} outcomes"


def outcomes_note(game: Game) -> str:
    """What stands at the end of a branch, or in a cell of the table."""
    names = game.leaf_names
    if len(names) > 1 and all(re.fullmatch(r"z\d+", name) for name in names):
        first, *_, last = sorted(names, key=lambda name: (len(name), name))
        return f"{first} to {last} are outcomes, with each player's payoff and % of play."
    return "An outcome shows each player's payoff, and its % of play."


def mover(game: Game, node: int) -> str:
    """Who moves at the node; nothing if that would only repeat the number that it bears."""
    if (index := game.nodes[node].infoset) is None:
        return "Chance"
    player = game.infosets[index].player
    name = game.player_names[player]
    return "" if re.fullmatch(rf"(p|player)? ?{player + 1}", name, re.IGNORECASE) else name


def describe(game: Game, play: Floats | None, flow: Floats | None, node: int) -> list[str]:
    """All that the drawing may have cut short."""
    lines = [f"After {move_name(game, node)} {move_probability(game, play, node)}"] if node else []
    if (index := game.nodes[node].infoset) is not None:
        lines += [game.mover_name(index), f"Information set {game.infosets[index].number}"]
    elif game.nodes[node].chance:
        lines.append("Chance")
    else:
        leaf = game.leaves.index(node)
        lines.append(f"{game.leaf_names[leaf]} pays {', '.join(map(str, game.leaf_payoffs[leaf]))}")
        lines.append("Click a payoff to change it.")
    if game.nodes[node].children:
        lines.append("A double click folds or unfolds what follows.")
    if flow is not None:
        lines.append(f"Reached with probability {flow[node]:.6g}")
    return lines
