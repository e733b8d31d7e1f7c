"""A mapping's payoff columns: one for the subject of a row, or one for each player."""

from dataclasses import replace

import numpy as np

from core.data.columns import chained, constant, taken
from core.data.formats.lab_files import title_in
from core.data.mapping.mapping import Mapping, parts_of, player_field
from core.data.mapping.missing import is_unreached
from core.data.mapping.players import names_in_fields, player_named, player_of, rows_of_role
from core.data.payoff_titles import (
    IN_OTHER_UNITS,
    OWN_PAYOFF,
    PAYOFF,
    likely_payoffs,
    likely_payoffs_of,
)
from core.data.sheet import Column, Sheet
from core.errors import InputError, listed, quoted
from core.game.kinds import AnyGame

_DECLINED = "No column is read as the payoff, so none is checked against the game."
_OTHER_UNITS = "The payoffs are in other units than the game's, and are not checked."


def can_be_by_player(mapping: Mapping, game: AnyGame | None) -> bool:
    """Whether it is known which player a row's subject is."""
    has_roles = bool(mapping.sources("role")) and (game is None or game.seats_a_role == 1)
    return has_roles or bool(mapping.player_fields("choice"))


def without_payoffs(mapping: Mapping) -> Mapping:
    """It then leaves them open."""
    columns = {f: titles for f, titles in mapping.columns.items() if f not in mapping.payoff_fields}
    return replace(mapping, columns=columns, payoffs="checked")


def with_payoffs_by_player(mapping: Mapping, game: AnyGame) -> Mapping:
    fields = {player_field(PAYOFF, name): () for name in names_in_fields(mapping, game)}
    return without_payoffs(mapping).with_defaults(dict(fields))


def with_likely_payoffs(table: Sheet, mapping: Mapping, game: AnyGame | None) -> Mapping:
    """By their titles, if the mapping leaves them open."""
    if mapping.payoff_fields:
        return mapping
    used = {title_in(table, title) for titles in mapping.columns.values() for title in titles}
    free = {title: column for title, column in table.columns.items() if title not in used}
    by_player = _likely_by_player(free, table, mapping, game)
    own = None if _holds_several_players(table, mapping, game) else likely_payoffs(free)
    if own is None or (by_player and not any(x.strip("0.,") for x in free[own].labels)):
        return mapping.with_defaults(by_player)
    return mapping.with_sources(PAYOFF, (own,))


def _likely_by_player(
    free: dict[str, Column], table: Sheet, mapping: Mapping, game: AnyGame | None
) -> dict[str, tuple[str, ...]]:
    """Only if every player has a column."""
    if not can_be_by_player(mapping, game):
        return {}
    roles = [x for title in _titles(table, mapping, "role") for x in table.columns[title].labels]
    names = names_in_fields(mapping, game) if game else mapping.players or list(filter(None, roles))
    found: dict[str, tuple[str, ...]] = {}
    for at, name in enumerate(names):
        known_as = [name]
        if game and game.seats_a_role == 1:
            known_as += [x for x in roles if player_named(x, mapping, game) == at]
            known_as += [game.player_names[at]]
        if (title := likely_payoffs_of(free, known_as)) is None:
            return {}
        found[player_field(PAYOFF, name)] = (title,)
    return found if len(set(found.values())) == len(found) > 1 else {}


def _holds_several_players(table: Sheet, mapping: Mapping, game: AnyGame | None) -> bool:
    """Then one payoff cannot be that of all the row's choices."""
    if mapping.has_match_rows or mapping.sources("role"):
        return mapping.has_match_rows
    chose = {name: np.zeros(len(table.lines), bool) for name in mapping.players}
    for field in mapping.player_fields("choice"):
        for column in (table.columns[title] for title in _titles(table, mapping, field)):
            is_move = (not is_unreached(text, game) for text in column.labels)
            chose[parts_of(field)[1]] |= column.where(is_move)
    return bool((np.sum(list(chose.values()), axis=0) > 1).any())


def _titles(table: Sheet, mapping: Mapping, field: str) -> list[str]:
    return [found for title in mapping.sources(field) if (found := title_in(table, title))]


def with_own_payoffs(table: Sheet, mapping: Mapping, game: AnyGame | None) -> Sheet:
    """Each row gets its role's payoff, in place of the columns of all players."""
    fields = list(filter(mapping.sources, mapping.player_fields(PAYOFF)))
    if not fields:
        return table
    if not can_be_by_player(mapping, game):
        raise InputError(f"{table.name}: {fields[0]} needs a role, or a choice for each player.")
    columns, rows = dict(table.columns), np.arange(len(table.lines))
    parts = [columns.get(PAYOFF) or constant("", len(rows)), *map(columns.pop, fields)]
    source = np.zeros_like(rows)
    for at, field in enumerate(fields, 1):
        if game and player_of(parts_of(field)[1], mapping, game) is None:
            known = listed([quoted(each) for each in game.player_names])
            raise InputError(f"{table.name}: {field} names no player. This game has {known}.")
        own = rows_of_role(table, field, mapping, game)
        if other := source[own].max(initial=0):
            raise InputError(f"{table.name}: {fields[other - 1]} and {field} are the same payoff.")
        source[own] = at
    columns[PAYOFF] = taken(chained(parts), source * len(rows) + rows)
    titles = dict(table.titles)
    named = dict.fromkeys(titles.pop(field) for field in (PAYOFF, *fields) if field in titles)
    return replace(table, columns=columns, titles=titles | {PAYOFF: ", ".join(named)})


def with_payoff_title(table: Sheet, mapping: Mapping) -> Sheet:
    """The title tells later readers what to make of the column, also after `convert`.

    A column that `mapping` left open was only guessed, so it does not get the title that stops.
    """
    columns, titles, notes = dict(table.columns), dict(table.titles), table.notes
    if PAYOFF not in titles:
        notes += (_DECLINED,) if mapping.payoff_fields else ()
        while declined := likely_payoffs(columns):
            columns[f"{declined} in the file"] = columns.pop(declined)
    elif mapping.payoffs == "other-units":
        columns[IN_OTHER_UNITS], notes = columns.pop(PAYOFF), (*notes, _OTHER_UNITS)
    elif mapping.payoffs == "checked" and not mapping.payoff_fields:
        column, title = columns.pop(PAYOFF), titles[PAYOFF].lower()
        if title == PAYOFF or likely_payoffs(columns | {title: column}) != title:
            title = OWN_PAYOFF
        columns[title], titles[title] = column, titles.pop(PAYOFF)
    return replace(table, columns=columns, titles=titles, notes=notes)
