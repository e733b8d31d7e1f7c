"""Columns that are each one player's choice at an information set, as a row for each choice."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core.arrays import Bools
from core.data.columns import constant, count_within, relabelled, rows_of, stacked, taken
from core.data.labels import find_name, row_keys, sameness
from core.data.mapping.mapping import Mapping, parts_of, player_field
from core.data.mapping.missing import is_missing, is_unreached
from core.data.mapping.payoff_columns import with_own_payoffs
from core.data.mapping.players import (
    action_meant,
    choice_titles,
    moves_before,
    names_in_fields,
    player_named,
    player_of,
    rows_of_role,
    sets_of,
)
from core.data.records import find_infoset
from core.data.sheet import Column, Sheet, check_rows
from core.errors import InputError, listed, quoted
from core.game.kinds import AnyGame
from core.game.symmetry import is_symmetric
from core.game.tree import Game
from core.jobs import checkpoint

Cells = Callable[[tuple[str, ...]], Column]  # the file's columns of these titles, joined


def check_player_fields(name: str, mapping: Mapping, game: AnyGame | None) -> None:
    """Each is about a player and a set of the game, no choice has two, and no player has none."""
    chosen = [field for field in mapping.player_fields() if mapping.sources(field)]
    choices = [field for field in chosen if parts_of(field)[0] == "choice"]
    if game is None:
        open_fields = mapping.player_fields("choice") if mapping.has_match_rows else []
        if lacking := [f for f in open_fields if f not in chosen and not parts_of(f)[2]]:
            raise InputError(f"{name}: no column is chosen for {listed(lacking)}.")
        return
    for field in chosen:
        kind, player, infoset = parts_of(field)
        if player_of(player, mapping, game) is None:
            known = listed([quoted(each) for each in game.player_names])
            raise InputError(f"{name}: {field} names no player. This game has {known}.")
        if kind == "choice" and not sets_of(field, mapping, game):
            lacks = f"no information set {quoted(infoset)}" if infoset else "no move"
            raise InputError(f"{name}: {field} cannot be, since that player has {lacks}.")
    if game.seats_a_role > 1:
        lacking = [field for field in mapping.player_fields("choice") if field not in chosen]
    else:
        first: dict[int, str] = {}
        for field in choices:
            for index in sets_of(field, mapping, game):
                if first.setdefault(index, field) != field:
                    raise InputError(f"{name}: {first[index]} and {field} are the same choice.")
        lacking = [
            f"the choice of {player}"
            for player, owned in zip(game.player_names, game.player_infosets, strict=True)
            if owned and not any(choice_titles(mapping, game, index) for index in owned)
        ]
    if lacking:
        raise InputError(f"{name}: no column is chosen for {listed(lacking)}.")


def unfolded(table: Sheet, cells: Cells, mapping: Mapping, game: AnyGame | None) -> Sheet:
    """A role column says whose choices a row holds. Without one it holds every player's."""
    rows, shared = len(table.lines), dict(table.columns)
    if mapping.has_match_rows:
        shared["match"] = _numbered_in_periods(table)
    parts, served = [], np.zeros(rows, dtype=bool)
    for player in _players(mapping, game):
        own, columns = np.ones(rows, dtype=bool), shared | {"role": constant(player, rows)}
        if "role" in shared:
            field = player_field("choice", player)
            own, columns = rows_of_role(table, field, mapping, game), dict(shared)
        if mapping.has_match_rows:  # without ids, a seat has one subject throughout its group
            ids = mapping.sources(player_field("subject", player))
            columns["subject"] = cells(ids) if ids else constant(f"player {player}", rows)
        served |= own
        for choice, infoset in _choices(player, cells, rows, mapping, game):
            part = replace(table, columns=columns | {"choice": choice, "infoset": infoset})
            parts.append(rows_of(part, own))
            check_rows(sum(len(each.lines) for each in parts), table.name)
            checkpoint()
    if not served.all():
        parts.append(_of_other_roles(table, ~served, cells, mapping, game))
    whole = with_own_payoffs(stacked(parts), mapping, game)
    if not any(whole.columns["infoset"].labels):
        del whole.columns["infoset"]
    if mapping.has_match_rows and game and is_symmetric(game):
        del whole.columns["role"]  # or a subject would learn apart in each seat
    titles = dict(whole.titles)
    for kind in ("subject", "choice", "infoset"):
        sources = [mapping.sources(f) for f in (kind, *mapping.player_fields(kind))]
        if named := dict.fromkeys("+".join(each) for each in sources if each):
            titles[kind] = ", ".join(named)
    return replace(whole, titles=titles)


def _players(mapping: Mapping, game: AnyGame | None) -> list[str]:
    """Those who have a column. What is left open may be of another game."""
    filled = {parts_of(f)[1] for f in mapping.player_fields() if mapping.sources(f)}
    names = [name for name in mapping.players if game is None or name in filled]
    if game and game.seats_a_role == 1:
        players = {player_of(name, mapping, game) for name in names}
        names = [n for at, n in enumerate(names_in_fields(mapping, game)) if at in players]
    return names


def _is_same(one: str, other: str, mapping: Mapping, game: AnyGame | None) -> bool:
    if game is None or game.seats_a_role > 1:
        return sameness(one) == sameness(other)
    return player_of(one, mapping, game) == player_of(other, mapping, game)


def _choices(
    player: str, cells: Cells, rows: int, mapping: Mapping, game: AnyGame | None
) -> list[tuple[Column, Column]]:
    """Each of the player's columns of choices, with the sets at which they were made."""

    def own(kind: str) -> list[str]:
        fields = mapping.player_fields(kind)
        return [f for f in fields if _is_same(parts_of(f)[1], player, mapping, game)]

    found = []
    for field in list(filter(mapping.sources, own("choice"))) or ["choice"]:
        titles, infoset = mapping.sources(field), parts_of(field)[2]
        choice = cells(titles) if titles else constant("", rows)
        if infoset:
            texts = (
                ""
                if is_unreached(x, game) and not action_meant(x, player, infoset, mapping, game)
                else x
                for x in choice.labels
            )
            found.append((relabelled(choice.codes, texts), constant(infoset, rows)))
        elif titles := mapping.sources(next(iter(own("infoset")), "infoset")):
            found.append((choice, _named_sets(cells(titles), titles, player, mapping, game)))
        else:
            found.append((choice, constant("", rows)))
    return found


def _named_sets(
    column: Column, titles: tuple[str, ...], name: str, mapping: Mapping, game: AnyGame | None
) -> Column:
    """A column may hold the move that leads to a set. An offer of 1 is then not set 1."""
    if not isinstance(game, Game) or (player := player_of(name, mapping, game)) is None:
        return column
    mover, moves = moves_before(game, player)
    texts, is_a_choice = column.labels, False
    if mover is not None:
        columns = [choice_titles(mapping, game, index) for index in game.player_infosets[mover]]
        is_a_choice = "+".join(titles).casefold() in ("+".join(own).casefold() for own in columns)
        role = game.player_names[mover]
        if is_a_choice:
            texts = [action_meant(text, role, "", mapping, game) or text for text in texts]
    filled = [text for text in texts if not is_unreached(text, game)]
    if not is_a_choice and all(find_infoset(game, player, text) is not None for text in filled):
        return column
    found = [find_name(text, list(moves)) for text in texts]
    if not is_a_choice and any(find_name(text, list(moves)) is None for text in filled):
        return column
    positions, labels = list(moves.values()), []
    for text, move in zip(texts, found, strict=True):
        is_clear = move is None or find_infoset(game, player, text) == positions[move]
        labels.append(text if is_clear or move is None else str(positions[move] + 1))
    return relabelled(column.codes, labels)


def _of_other_roles(
    table: Sheet, rows: Bools, cells: Cells, mapping: Mapping, game: AnyGame | None
) -> Sheet:
    """A row of an unknown role keeps a choice that it has, so that it is refused and not lost."""
    others = rows_of(table, rows)
    role, texts = others.columns["role"], np.full(len(others.lines), "", dtype=object)
    is_unknown = role.where(not game or player_named(x, mapping, game) is None for x in role.labels)
    fields = ["choice"] if mapping.sources("choice") else mapping.player_fields("choice")
    for field in filter(mapping.sources, fields):
        column = taken(cells(mapping.sources(field)), rows)
        is_absent = is_missing if field == "choice" else is_unreached
        has = column.where(not is_absent(text, game) for text in column.labels)
        has &= is_unknown | (field == "choice")
        if game is None and field != "choice" and has.any():
            row = int(np.argmax(has))
            cause = f"no column is chosen for the choice of {quoted(role[row])}."
            raise others.error(row, "role", cause)
        texts[has] = np.array(column.labels, dtype=object)[column.codes[has]]
    columns = {"choice": relabelled(np.arange(len(texts)), texts)}
    titles = mapping.sources("infoset")
    columns["infoset"] = taken(cells(titles), rows) if titles else constant("", len(texts))
    return replace(others, columns=others.columns | columns)


def _numbered_in_periods(table: Sheet) -> Column:
    when = row_keys([table], "treatment", "group", "period")
    order, place = np.argsort(when, kind="stable"), np.empty(len(when), dtype=np.intp)
    place[order] = count_within(when[order])
    return Column([str(at + 1) for at in range(place.max() + 1)], place)
