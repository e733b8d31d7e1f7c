"""Rewriting a table's numbers, so that it reads the same with no option beside it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data.choices import PLAYS_A_PERIOD
from core.data.columns import chained, first_rows, ranks, relabelled, taken
from core.data.labels import find_name, number
from core.data.opponents import OTHER_CHOICE, with_stand_ins
from core.data.records import Records, check_records
from core.data.sheet import Column, Sheet
from core.errors import InputError, listed, quoted
from core.game.kinds import AnyGame
from core.game.profiles import find_counted


def counted_sets(game: AnyGame, typed: Sequence[str]) -> set[int]:
    """The sets whose numbers are of the first action, if these actions are the counted ones."""
    counted = {find_counted(game, name) for name in typed}
    pairs = {at: s.names for at, s in enumerate(game.infosets) if len(s.names) == 2}
    for names in pairs.values():
        if set(names) <= counted:
            both = listed([quoted(name) for name in names])
            raise InputError(f"counts: {both} are the two actions of one choice. Name only one.")
    return {at for at, names in pairs.items() if names[0] in counted}


def largest_number(table: Sheet) -> float | None:
    values = (number(text) for text in table.columns["choice"].labels)
    return max((float(value) for value in values if value is not None), default=None)


def as_probabilities(table: Sheet) -> Sheet:
    """For counts out of 100, where no game is known. Probabilities stay as they are."""
    if (largest_number(table) or 0) <= 1:
        return table
    columns = dict(table.columns)
    for title in columns.keys() & {"choice", OTHER_CHOICE}:
        values = ((text, number(text)) for text in columns[title].labels)
        texts = (text if value is None else f"{value / PLAYS_A_PERIOD:f}" for text, value in values)
        columns[title] = relabelled(columns[title].codes, texts)
    return replace(table, columns=columns)


def restated(table: Sheet, game: AnyGame, counted: set[int], keep: bool = False) -> Sheet:
    """Each choice as an action's label, or as the probability of its set's second action.

    At the `counted` sets, the table's numbers are of the first action. With `keep` they stay so.
    """
    records = check_records((table,), game, None)
    columns = {"choice": _restated(records, table.columns["choice"], game, counted, keep)}
    seated, rows = with_stand_ins(records, game, None), len(table.lines)
    if len(seated.period) > rows:
        other = table.columns[OTHER_CHOICE]
        both = chained([table.columns["choice"], taken(other, other.filled)])
        texts = _restated(seated, both, game, counted, keep)
        codes = np.full(rows, len(texts.labels))
        codes[other.filled] = texts.codes[rows:]
        columns[OTHER_CHOICE] = taken(Column([*texts.labels, ""], codes), np.arange(rows))
    return replace(table, columns=table.columns | columns)


def _restated(
    records: Records, choice: Column, game: AnyGame, counted: set[int], keep: bool
) -> Column:
    keys, texts = ranks(records.infoset, choice.codes), []
    for row in first_rows(keys).tolist():
        names = game.infosets[records.infoset[row]].names
        if len(names) != 2 or find_name(choice[row], names) is not None:
            texts.append(choice[row])
            continue
        is_mixture = "=" in choice[row]
        is_counted = records.infoset[row] in counted
        printed = 0 if keep and is_counted else 1
        read = 1 - printed if is_counted and not is_mixture else printed
        wanted = game.rows[records.infoset[row]][read]
        share = float(records.shares[records.actions[:, row] == wanted, row].max(initial=0))
        if share in (0, 1) and not is_mixture:
            texts.append(names[printed if share else 1 - printed])
        elif any(number(name) is not None for name in names):  # a bare number would be a label
            texts.append(f"{100 * share:.15g}%")
        else:
            texts.append(repr(share))
    return relabelled(keys, texts)
