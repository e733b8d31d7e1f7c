"""Making a simultaneous game of a block of cells that was copied from a spreadsheet."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod

from core.errors import InputError, quoted
from core.game.draft import game_of
from core.game.nfg import simultaneous_tree
from core.game.pasted_cells import CORNER, Block, Row, blocks_of, is_tuple, payoff_count, rows_of
from core.game.pasted_totals import check_no_totals
from core.game.tree import MAX_NODES, Game, Outcome
from core.game.typed import typed_number, typed_payoffs

LONE_COLUMN = "Payoff"  # heads the table of a game with one player
_TITLE = "Pasted game"
_COMMA = re.compile(r"[-+−]?\d+,\d+")
_SPACED_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}( \d{3})+([.,]\d+)?")


@dataclass
class _Table:
    """A block, read."""

    players: list[str]  # of the rows and of the columns
    rows: list[str]
    columns: list[str]
    payoffs: list[list[list[Fraction]]]
    titles: list[str]  # the other texts above it
    how: str = ""


def pasted_game(text: str) -> tuple[Game, str]:
    """With a sentence on how the block was read."""
    rows = rows_of(text)
    tuples = [cell for row in rows for cell in row.cells if is_tuple(cell)]
    blocks = blocks_of(rows, bool(tuples))
    cells = [cell for block in blocks for row in block.body for cell in row.cells[block.left :]]
    if len(cells) > 2 * MAX_NODES:
        raise _too_large()
    if tuples and not any(map(is_tuple, cells)):  # only a name looks like one
        blocks, tuples = blocks_of(rows, False), []
    counts = [payoff_count(cell) for cell in cells if is_tuple(cell)]
    count = max(dict.fromkeys(counts), key=counts.count) if tuples else 1
    if count < 3 and len(blocks) > 1:
        raise InputError(
            f"Row {blocks[1].body[0].number} begins a second table. That needs a third player, "
            "and so three payoffs in each cell."
        )
    blocks = blocks[0].parted_at_gaps() if count == 3 and len(blocks) == 1 else blocks
    tables = [_read(block, count) for block in blocks]
    game = _game(blocks, tables)
    size = " × ".join(str(len(rows)) for rows in game.rows)
    return game, f"Pasted a {size} game. {tables[0].how}Edit › Undo goes back."


def _too_large() -> InputError:
    return InputError(f"As a tree, the pasted game is over the limit of {MAX_NODES:,} nodes.")


def _read(block: Block, count: int) -> _Table:
    above, width = list(block.above), block.width
    pair = _players_of_columns(above[-1], block) if above and count == 1 else None
    if pair:
        above.pop()
    header = above.pop() if above and block.is_headed_by(above[-1]) else None
    corner, columns, paired = _header(header, block, count == 1) if header else ("", [], False)
    paired |= bool(pair) or (count == 1 and not header and width == 2 * len(block.body) > 2)
    if count == 1 and not paired:
        _check_commas(block)
    payoffs = [
        [_payoffs(row, at, count) for at in range(block.left, block.left + width)]
        for row in block.body
    ]
    players = [name.strip() for name in corner.split(CORNER, 1)] if CORNER in corner else ["", ""]
    if above and len(above[-1].texts) == 1 and not above[-1].cells[block.first]:
        players[1] = players[1] or above.pop().texts[0]
    names = [row.cells[block.left - 1] if block.left else "" for row in block.body]
    outer = [cell for row in block.body for cell in row.cells[: max(block.left - 1, 0)] if cell]
    if len(set(outer)) == 1:
        players[0] = players[0] or outer[0]
    for row in above:
        if len(row.texts) >= max(width, 2) and not all(": " in text for text in row.texts):
            raise InputError(f"Row {row.number} is one of two that name the columns. Keep one.")
    titles = [text for row in above for text in row.texts]
    table = _Table(pair or players, names, columns, payoffs, titles)
    if paired:
        table.payoffs = [[[*row[at], *row[at + 1]] for at in range(0, width, 2)] for row in payoffs]
        table.how = "Each pair of columns was read as one action: the row player's payoff first. "
    elif count == 1 and columns != [LONE_COLUMN]:
        table.payoffs = [[[own, -own] for (own,) in row] for row in payoffs]
        table.how = "Each number was read as the row player's gain, and the column player's loss. "
    table.columns = columns or [""] * len(table.payoffs[0])
    check_no_totals(table.rows, table.payoffs, "row")
    check_no_totals(table.columns, list(zip(*table.payoffs, strict=True)), "column")
    return table


def _players_of_columns(row: Row, block: Block) -> list[str] | None:
    """From a row such as Ann, Bob, Ann, Bob."""
    names, half = row.cells[block.left : block.left + block.width], block.width // 2
    is_pairs = half > 1 and names == names[:2] * half and all(names) and names[0] != names[1]
    return names[:2] if is_pairs else None


def _header(row: Row, block: Block, may_pair: bool) -> tuple[str, list[str], bool]:
    """The corner, the columns' names, and whether each has two columns. A corner may be missing."""
    for left in (block.left, max(block.left - 1, 0)):
        corner, names = row.cells[left - 1] if left else "", row.cells[left : left + block.width]
        if any(row.cells[left + block.width :]):
            break
        pairs = list(zip(names[::2], names[1::2], strict=False))
        if may_pair and block.width % 2 == 0 and all(a and b in ("", a) for a, b in pairs):
            return corner, names[::2], True
        if all(names):
            return corner, names, False
    raise InputError(
        f"Row {row.number} does not name each of the {block.width} columns of payoffs below it."
    )


def _check_commas(block: Block) -> None:
    """Beside a plain number, 3,5 has a decimal comma. Where every cell has one, it may not."""
    first = block.body[0]
    if all(_COMMA.fullmatch(cell) for row in block.body for cell in block.payoff_cells(row)):
        cell = first.cells[block.left]
        raise InputError(
            f"{first.place(block.left)}: is {cell} two payoffs, or one with a decimal comma? "
            f"Write this cell as {cell.replace(',', ', ')} or as {cell.replace(',', '.')}."
        )


def _payoffs(row: Row, column: int, count: int) -> list[Fraction]:
    cell = row.cells[column]
    try:
        if not cell:
            raise InputError("it is empty, but needs a payoff.")
        if _SPACED_THOUSANDS.fullmatch(cell):
            raise InputError(f"is {cell} one payoff, or several? Drop its spaces, or add commas.")
        return typed_payoffs(cell, count) if count > 1 else [typed_number(cell, "payoff")]
    except InputError as error:
        cause = re.sub("^payoffs?: ", "", str(error))
        raise InputError(f"{row.place(column)}: {cause}") from None


def _others(block: Block, table: _Table, count: int, number: int) -> list[tuple[str, str]]:
    """Each further player's name and action, from titles such as "Firm 3: Enter"."""
    titles = [re.split(r": |:$", title, maxsplit=1) for title in table.titles[-count:] if count]
    if len(titles) == count and all(len(title) == 2 for title in titles):
        return [(player, action) for player, action in titles]
    if count == 1:
        return [("", table.titles[-1] if table.titles else str(number))]
    raise InputError(
        f"The table from row {block.body[0].number} needs a cell above it for each of {count} "
        'further players, such as "Player 3: Left".'
    )


def _game(blocks: list[Block], tables: list[_Table]) -> Game:
    first, by_actions = tables[0], {}
    further = max(len(first.payoffs[0][0]) - 2, 0)
    for number, (block, table) in enumerate(zip(blocks, tables, strict=True), 1):
        others, where = _others(block, table, further, number), f"row {block.body[0].number}"
        for own, wanted in ((table.rows, first.rows), (table.columns, first.columns)):
            if own != wanted and (any(own) or len(own) != len(wanted)):
                raise InputError(f"The table from {where} has other actions than the first.")
        if (actions := tuple(action for _, action in others)) in by_actions:
            raise InputError(
                f"The table from {where} is a second for {quoted(', '.join(actions))}."
            )
        by_actions[actions] = table.payoffs
    names = [tuple(dict.fromkeys(own)) for own in zip(*by_actions, strict=True)]
    if prod(map(len, names)) > len(by_actions):
        missing = next(actions for actions in product(*names) if actions not in by_actions)
        raise InputError(f"The table for {quoted(', '.join(missing))} is missing.")
    players = [*first.players, *(player for player, _ in others)][: len(first.payoffs[0][0])]
    strategies = [tuple(first.rows), tuple(first.columns), *names][: len(players)]
    sizes = [len(own) for own in strategies]
    if prod(sizes) < 2:
        raise InputError("The pasted block has only one cell of payoffs, so nobody has a choice.")
    if sum(prod(sizes[:level]) for level in range(len(sizes) + 1)) > MAX_NODES:
        raise _too_large()
    outcomes = [
        Outcome("", tuple(row[column]))
        for actions in product(*names[::-1])
        for column in range(len(first.columns))
        for row in by_actions[actions[::-1]]
    ]
    title = first.titles[0] if len(first.titles) > further else _TITLE
    return game_of(simultaneous_tree(strategies, outcomes), title, players, "")
