"""The part of a set that passes, in the game's words. Each phrase holds of all that passes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from core.game.tree import Game
from core.game.words import span_text, subject
from core.solve.refinement.narrowing import Box

_MOST_CLAUSES = 3
_SAME = 1e-9


def within_bounds(game: Game, whole: Box, part: Box) -> str:
    """Empty if the part's bounds are those of the whole."""
    asked = defaultdict(list)  # the sets at which a player must do the same
    for at, infoset in enumerate(game.infosets):
        for clause in _narrower(game, at, whole, part):
            asked[infoset.player, clause].append(at)
    return _only_where([_clause(game, sets, clause) for (_, clause), sets in asked.items()])


def in_equilibrium(game: Game, roots: Sequence[int]) -> str:
    moves = map(game.moves_to, roots)
    return _only_where([f"play after {', '.join(own)} is an equilibrium too" for own in moves])


def best_under_beliefs(game: Game, sets: Sequence[int]) -> str:
    return _only_where(
        [f"{subject(game, at)} chooses best under consistent beliefs" for at in sets]
    )


def best_under_trembles(game: Game, sets: Sequence[int]) -> str:
    return _only_where([f"{subject(game, at)} chooses best against small trembles" for at in sets])


def _narrower(game: Game, at: int, whole: Box, part: Box) -> Iterator[str]:
    (low, high), (least, most), names = whole, part, game.row_names
    rows = game.rows_by_name[at]
    played = [row for row in rows if most[row]]
    dropped = [row for row in rows if high[row] and not most[row]]
    if dropped and len(played) == 1:
        yield f"plays {names[played[0]]}"
    elif dropped:
        yield f"never plays {' or '.join(names[row] for row in dropped)}"
    else:
        for row in played[1:] if len(played) == 2 else played:
            if least[row] > low[row] + _SAME or most[row] < high[row] - _SAME:
                yield f"plays {names[row]} with probability {span_text(least[row], most[row])}"


def _clause(game: Game, sets: Sequence[int], clause: str) -> str:
    if len(sets) == 1:
        return f"{subject(game, sets[0])} {clause}"
    player = game.infosets[sets[0]].player
    if len(sets) == len(game.player_infosets[player]):
        return f"{game.player_names[player]} {clause} at every move"
    names = [game.set_names[at] for at in sets[:_MOST_CLAUSES]]
    if len(sets) > len(names):
        names.append(f"{len(sets) - len(names)} more")
    return f"{game.player_names[player]} {clause} ({'; '.join(names)})"


def _only_where(clauses: list[str]) -> str:
    shown = clauses[:_MOST_CLAUSES]
    if len(clauses) > len(shown):
        shown.append("so on")
    return f"only where {' and '.join(shown)}" if shown else ""
