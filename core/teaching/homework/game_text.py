"""The game as a worksheet prints it."""

from fractions import Fraction

from core.errors import InputError, listed
from core.game.formula.game import NumberGame
from core.game.formula.syntax import MAX, MIN, OTHER, OWN, PLAYERS, SUM, TIED
from core.game.kinds import AnyGame
from core.game.table import table_leaves
from core.game.tree import Game
from core.game.typed import exact_text, payoffs_text
from core.teaching.homework.paper import Block, Cells, GamePicture, Text

MOST_LEAVES, MOST_CELLS = 40, 100
# Beyond these, a drawing rounds a number, cuts a name short, or is printed too small.
_FINEST_PAYOFF, _FINEST_CHANCE, _LONGEST_NAME, _DEEPEST = 10**4, 20, 14, 7
_MEANINGS = {
    OWN: "your own number",
    PLAYERS: "the number of players",
    OTHER: "the other player's number",
    SUM: "the sum of the others' numbers",
    MIN: "the lowest of the others' numbers",
    MAX: "the highest of the others' numbers",
    TIED: "how many of the others picked just that number",
}


def is_table(game: AnyGame) -> bool:
    return isinstance(game, Game) and len(game.players) > 1 and table_leaves(game) is not None


def check_printable(game: AnyGame) -> None:
    if not isinstance(game, Game):
        return
    if all(len(rows) < 2 for rows in game.rows):
        raise InputError("Nobody has a choice in this game.")
    if len(game.leaves) > (most := MOST_CELLS if is_table(game) else MOST_LEAVES):
        raise InputError(f"The game has {len(game.leaves):,} outcomes, and the limit is {most}.")


def game_blocks(game: AnyGame) -> tuple[Block, ...]:
    title = Text(game.title.strip() or "The game", "heading")
    if isinstance(game, NumberGame):
        return title, *_formula(game)
    words = f"Payoffs are in this order: {', '.join(game.player_names)}."
    if is_table(game):
        words = f"The players choose at the same time. {words}"
    elif any(members[1:] for members in game.members):
        words += " A player cannot tell apart the nodes that a dashed line joins."
    blocks: list[Block] = [title, GamePicture(), Text(words)]
    if not _is_drawn_in_full(game):
        blocks += [Text("In full, the plays are these:"), _plays(game)]
    if not all(map(_is_found_on_tree, filter(None, game.set_names))):
        blocks += [Text("The moves are named so:"), _places(game)]
    return tuple(blocks)


def _is_found_on_tree(set_name: str) -> bool:
    """Unlike "set 2", which no drawing shows."""
    is_told = set_name.startswith(("if ", "after ")) or set_name.endswith(" move")
    return is_told and "…" not in set_name


def _places(game: Game) -> Cells:
    rows = (
        (
            game.mover_name(at),
            "; or ".join(", ".join(game.moves_to(node)) or "the start" for node in nodes),
        )
        for at, nodes in enumerate(game.members)
    )
    return Cells((("Name", "Comes after"), *rows))


def _formula(game: NumberGame) -> tuple[Block, ...]:
    low, high, step = map(exact_text, (game.grid.low, game.grid.high, game.grid.step))
    names = [
        f"{name} is {meaning}" for name, meaning in _MEANINGS.items() if game.formula.uses(name)
    ]
    names += [f"{name} is {value:.15g}" for name, value in game.parameters]
    signs = {"**": "** is a power.", "==": "== means “is equal to”.", "!=": "!= means “is not”."}
    notes = [f"Here {listed(names, most=len(names))}."] if names else []
    notes += [note for sign, note in signs.items() if sign in game.formula.text]
    return (
        Text(
            f"{game.player_count} players each pick a number from {low} to {high}, in steps of "
            f"{step}, at the same time. Your payoff is"
        ),
        Text(game.formula.text, "item"),
        Text(" ".join(notes)),
    )


def _is_drawn_in_full(game: Game) -> bool:
    chances = [move for node in game.nodes for move in node.chance]
    names = (*game.player_names, *game.row_names, *(move.label for move in chances))
    payoffs = [paid for own in game.leaf_payoffs for paid in own]
    return (
        all(_FINEST_PAYOFF % paid.denominator == 0 and abs(paid) < 1e6 for paid in payoffs)
        and all(move.probability.denominator <= _FINEST_CHANCE for move in chances)
        and max(map(len, names)) <= _LONGEST_NAME
        and max(game.depths) <= _DEEPEST
    )


def _plays(game: Game) -> Cells:
    def move(node: int, position: int) -> str:
        name, index = game.move_names(node)[position], game.nodes[node].infoset
        if index is None:
            chance: Fraction = game.nodes[node].chance[position].probability
            return f"Chance: {name} ({exact_text(chance)})"
        return f"{game.player_names[game.infosets[index].player]}: {name}"

    rows = (
        (" → ".join(move(*step) for step in game.path_to(leaf)), payoffs_text(paid))
        for leaf, paid in zip(game.leaves, game.leaf_payoffs, strict=True)
    )
    return Cells((("Play", "Payoffs"), *rows))
