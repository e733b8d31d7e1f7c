"""Which players and information sets of a game a mapping's fields are about."""

from dataclasses import replace
from typing import NamedTuple

from core.arrays import Bools
from core.data.labels import sameness
from core.data.mapping.mapping import Mapping, meaning_of, parts_of, player_field
from core.data.payoff_titles import PAYOFF
from core.data.records import by_name_or_number, find_infoset
from core.data.sheet import Sheet
from core.errors import InputError, listed, quoted
from core.game.kinds import AnyGame
from core.game.tree import Game


class RowLayout(NamedTuple):
    """What a row of the file holds."""

    by_player: bool = False  # a column for each player's choice
    by_set: bool = False  # and for each of their information sets
    is_match: bool = False


def player_named(role: str, mapping: Mapping, game: AnyGame) -> int | None:
    """For a value of the role column."""
    return by_name_or_number(meaning_of(mapping.roles, role) or role, game.player_names)


def player_of(name: str, mapping: Mapping, game: AnyGame) -> int | None:
    """For the player in a field: the game's name or number, or else a value of the role column."""
    if game.seats_a_role > 1:
        return 0
    named = by_name_or_number(name, game.player_names) if mapping.sources("role") else None
    return player_named(name, mapping, game) if named is None else named


def rows_of_role(table: Sheet, field: str, mapping: Mapping, game: AnyGame | None) -> Bools:
    """Those of the player whom the field is about."""
    role, player = table.columns["role"], parts_of(field)[1]
    if game and game.seats_a_role == 1:
        wanted = player_of(player, mapping, game)
        return role.where(player_named(text, mapping, game) == wanted for text in role.labels)
    for texts in ([meaning_of(mapping.roles, x) or x for x in role.labels], role.labels):
        if (own := role.where(sameness(text) == sameness(player) for text in texts)).any():
            return own
    known = listed([quoted(label) for label in role.labels])
    raise InputError(f"{table.name}: {field} is for no row's role. The roles are {known}.")


def sets_of(field: str, mapping: Mapping, game: AnyGame) -> tuple[int, ...]:
    """The information sets that a player's field is about."""
    _, name, infoset = parts_of(field)
    if not name or (player := player_of(name, mapping, game)) is None:
        return ()
    owned = game.player_infosets[player]
    if not infoset:
        return owned
    at = find_infoset(game, player, infoset)
    return () if at is None else (owned[at],)


def choice_titles(mapping: Mapping, game: AnyGame, infoset: int) -> tuple[str, ...]:
    """The column that holds the choices at this set."""
    own = (f for f in mapping.player_fields("choice") if infoset in sets_of(f, mapping, game))
    return mapping.sources(next(filter(mapping.sources, own), "choice"))


def layout_of(mapping: Mapping) -> RowLayout:
    choices = mapping.player_fields("choice")
    by_set = any(parts_of(field)[2] for field in choices)
    return RowLayout(bool(choices), by_set, mapping.has_match_rows)


def names_in_fields(mapping: Mapping, game: AnyGame) -> list[str]:
    """What each player is called in the mapping's fields, or would be."""
    if game.seats_a_role > 1:
        return [str(seat + 1) for seat in range(game.seats_a_role)]
    names = []
    for player, name in enumerate(game.player_names):
        tried = (*mapping.players, str(player + 1))
        names.append(next((n for n in tried if player_of(n, mapping, game) == player), name))
    return names


def with_layout(mapping: Mapping, game: AnyGame, layout: RowLayout) -> Mapping:
    """With the fields of this layout. Those that it had before keep their columns."""
    fields = []
    for seat, name in enumerate(names_in_fields(mapping, game) if layout.by_player else ()):
        sets = len(game.player_infosets[seat // game.seats_a_role])
        if layout.is_match:
            fields.append(player_field("subject", name))
        if sets > 1 and layout.by_set:
            fields += [player_field("choice", name, str(at + 1)) for at in range(sets)]
        elif sets:
            fields.append(player_field("choice", name))
            fields += [player_field("infoset", name)] if sets > 1 else []
    gone = ("choice", "infoset") if layout.by_player else ()
    columns = {f: () if f in gone else t for f, t in mapping.columns.items() if not parts_of(f)[1]}
    if layout.is_match and columns.get(PAYOFF):  # so that one for each player is proposed
        del columns[PAYOFF]
    if layout.by_player or columns.get("role"):
        fields += mapping.player_fields(PAYOFF)
    return replace(mapping, columns=columns | {f: mapping.sources(f) for f in fields})


def moves_before(game: Game, player: int) -> tuple[int | None, dict[str, int]]:
    """Who moves just before this player, or None for chance, and the set that each move leads to.

    There are no moves unless the last one alone decides the set, which is given by its position.
    """
    arrivals = set[tuple[int | None, str, int]]()
    for at, index in enumerate(game.player_infosets[player]):
        for node in game.members[index]:
            parent, position = game.arrivals[node]
            if parent < 0:
                return None, {}
            before = game.nodes[parent].infoset
            mover = None if before is None else game.infosets[before].player
            arrivals.add((mover, game.move_names(parent)[position], at))
    movers, moves = {each[0] for each in arrivals}, {name: at for _, name, at in arrivals}
    if len(movers) != 1 or movers == {player} or len(moves) < len(arrivals):
        return None, {}
    return movers.pop(), moves


def action_meant(
    text: str, role: str, infoset: str, mapping: Mapping, game: AnyGame | None
) -> str | None:
    """By the narrowest of the meanings that are given for this value."""

    def named(name: str, at: str) -> object:
        player = player_named(name, mapping, game) if game and name else None
        if game is None or player is None:
            return sameness(name), sameness(at)
        return player, at and find_infoset(game, player, at)

    given = [each for each in reversed(mapping.actions) if sameness(each.value) == sameness(text)]
    if not given:
        return None
    places = [
        ((role, "") if each.role == role else parts_of(f":{each.role}")[1:], each.means)
        for each in given
    ]
    for name, at in ((role, infoset), (role, ""), ("", "")):
        alike = [(own, means) for own, means in places if named(*own) == named(name, at)]
        exact = [means for own, means in alike if sameness(own[0]) == sameness(name)]
        if alike:
            return exact[0] if exact else alike[0][1]
    return None
