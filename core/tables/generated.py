"""A generated experiment in the data format, so that it loads back as it was made."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cache

import numpy as np

from core.data.chance import CHANCE, JOINT
from core.data.choices import PLAYS_A_PERIOD, mixture_text
from core.data.experiment import Experiment, Group
from core.data.labels import number
from core.data.sheet import MAX_ROWS, Column
from core.errors import InputError
from core.game.action_sets import InfoSet
from core.game.formula.game import NumberGame
from core.game.profiles import counted_positions
from core.game.tree import Game
from core.tables.table import Row, Table

_COLUMNS = ("treatment", "group", "period", "subject", "role", "infoset", "match", "choice")


def generated_table(experiment: Experiment, plays: int, counts: str | None) -> Table:
    """`plays` is the design's."""
    game = experiment.game
    if plays > 1 and isinstance(game, NumberGame):
        raise InputError(
            "In a game of numbers a choice is one number. Set the plays a period to 1."
        )
    if PLAYS_A_PERIOD % plays and (most := max(map(len, game.rows))) > 2:
        raise InputError(
            f"A data file holds a mixture of {most} actions as counts out of {PLAYS_A_PERIOD}. "
            "Set the plays a period to a number that divides that."
        )
    if (
        count := sum(group.counted[:, game.first_rows].sum() for group in experiment.groups)
    ) > MAX_ROWS:
        raise InputError(
            f"This design has {count:,} rows, and a data file may have {MAX_ROWS:,}. "
            "Use fewer groups, subjects or periods."
        )
    columns: tuple[str, ...] = (*_COLUMNS, CHANCE) if experiment.groups[0].chance else _COLUMNS
    columns, factors = (*columns, *experiment.factors), list(experiment.factors.values())
    if isinstance(game, NumberGame):
        columns = tuple(title for title in columns if title not in ("role", "infoset"))
        rows = (row for group in experiment.groups for row in _number_rows(game, group, factors))
    else:
        tree = experiment.tree
        rows = (
            row for group in experiment.groups for row in _rows(tree, group, plays, counts, factors)
        )
    return Table(experiment.name, columns, rows, experiment.notes, expected_rows=int(count))


def _number_rows(game: NumberGame, group: Group, factors: list[Column]) -> Iterator[Row]:
    assert group.seats is not None
    for period, (shares, seats) in enumerate(zip(group.choices, group.seats, strict=True), 1):
        matches = seats.ravel().argsort() % seats.shape[1] + 1
        chosen = shares.argmax(axis=0).tolist()
        for slot, (subject, match) in enumerate(
            zip(group.subjects[0], matches.tolist(), strict=True)
        ):
            row = group.treatment, group.label, period, subject, match, game.row_names[chosen[slot]]
            yield *row, *(factor[group.rows[period - 1, 0, slot]] for factor in factors)


def _rows(
    game: Game, group: Group, plays: int, counts: str | None, factors: list[Column]
) -> Iterator[Row]:
    assert group.seats is not None
    names, chance = game.player_names, group.chance
    # A name that is a number would win over a player's number.
    by_name = any(number(name) is not None for name in names)

    @cache
    def choice(index: int, *played: int) -> str:
        return _choice(game.infosets[index], played, counts)

    for period, (shares, seats) in enumerate(zip(group.choices, group.seats, strict=True), 1):
        played = np.rint(np.nan_to_num(shares).T * plays).astype(int).tolist()
        for index, (infoset, rows) in enumerate(zip(game.infosets, game.rows, strict=True)):
            player = infoset.player
            for slot, match in sorted((s, m) for m, s in enumerate(seats[player].tolist())):
                if slot < 0 or np.isnan(shares[rows.start, slot]):
                    continue
                row = (
                    *(group.treatment, group.label, period, group.subjects[player][slot]),
                    *(names[player] if by_name else player + 1, infoset.number, match + 1),
                    choice(index, *played[slot][rows.start : rows.stop]),
                )
                moves = chance.draws[chance.codes[period - 1, match]] if chance else None
                levels = (factor[group.rows[period - 1, index, slot]] for factor in factors)
                yield *row, *([] if moves is None else [JOINT.join(moves)]), *levels


def _choice(infoset: InfoSet, played: tuple[int, ...], counts: str | None) -> str:
    if sum(played) == 1 or len(played) == 1:
        return infoset.names[played.index(max(played))]
    if len(played) > 2:
        return mixture_text(infoset.names, [n * PLAYS_A_PERIOD // sum(played) for n in played])
    (at,) = counted_positions(infoset, counts)
    share = Decimal(played[at]) / sum(played)  # with digits enough for the other share, too
    if any(number(name) is not None for name in infoset.names):  # 0 or 1 could be an action
        return f"{(100 * share).normalize():f}%"
    return f"{share:f}"
