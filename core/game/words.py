"""Play and beliefs in the game's own words."""

from collections import Counter, defaultdict
from fractions import Fraction

from core.arrays import Floats
from core.errors import listed
from core.game.action_sets import distinct_names
from core.game.profiles import counted_positions
from core.game.signalling import signalling_of
from core.game.tree import Game

_LARGEST_DENOMINATOR, _ROUNDING = 100, 1e-12
_MOST_ACTIONS, _MOST_SETS, _MOST_WAYS, _MOST_MOVES = 6, 3, 8, 3


def number_text(number: float | Fraction) -> str:
    """A fraction where it is a simple one."""
    value = float(number)
    simple = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    if abs(simple - value) < max(_ROUNDING, 1e-15 * abs(value)):
        return str(simple).replace("-", "−")
    return (f"{value:.4g}" if abs(value) < 100 else f"{value:.2f}").replace("-", "−")


def span_text(low: float, high: float) -> str:
    return " to ".join(dict.fromkeys(number_text(float(end)) for end in (low, high)))


def bound_text(low: float, high: float) -> str:
    """For a probability."""
    least, most = number_text(float(low)), number_text(float(high))
    if least == most:
        return f"exactly {least}"
    if least == "0" and most != "1":
        return f"at most {most}"
    if most == "1" and least != "0":
        return f"at least {least}"
    return f"between {least} and {most}"


def is_unbounded(low: float, high: float) -> bool:
    return low < _ROUNDING and high > 1 - _ROUNDING


def subject(game: Game, index: int) -> str:
    """The mover as the subject of a sentence."""
    return f"{game.mover_name(index)}," if game.set_names[index] else game.mover_name(index)


def route_text(game: Game, node: int, most: int = _MOST_MOVES) -> str:
    """Such as "after L, R", with only the last moves of a long way."""
    moves: list[str] = []
    while node and len(moves) < most:
        node, position = game.arrivals[node]
        moves.insert(0, game.move_names(node)[position])
    return f"after {'… ' if node else ''}{', '.join(moves)}" if moves else "at the start"


def plan_text(game: Game, player: int, low: Floats, high: Floats, counts: str | None) -> str:
    """What the player does where each probability lies between `low` and `high`."""
    places = defaultdict(list)
    for index in game.player_infosets[player]:
        if len(game.rows[index]) > 1:
            place = game.set_names[index]
            if not place.startswith(("if ", "after ")):
                place = f"at the {place}" if place.endswith(" move") else f"at {place}"
            places[_choice_text(game, index, low, high, counts)].append(place)
    if len(places) < 2:
        way, at = next(iter(places.items()), ("", []))
        if len(at) < 2:
            return way
        return f"always {way}" if way in game.row_names else f"{way} at every move"
    usual = max(places, key=lambda way: len(places[way]))
    rest = [f"otherwise {usual}"] if len(places[usual]) > 2 else []
    if rest:
        del places[usual]
    ways = [f"{way} {_any_of(at)}" for way, at in places.items()]
    if len(ways) > _MOST_WAYS:
        return "; ".join([*ways[:_MOST_WAYS], "and so on"])
    return "; ".join([*ways, *rest])


def _any_of(places: list[str]) -> str:
    """Without commas, since the places have their own."""
    more = [f"at {len(places) - _MOST_SETS} more sets"] if len(places) > _MOST_SETS + 1 else []
    return " or ".join([*places[:_MOST_SETS], *more] if more else places)


def _choice_text(game: Game, index: int, low: Floats, high: Floats, counts: str | None) -> str:
    rows, names = game.rows[index], game.row_names
    used = [row for row in rows if high[row] > _ROUNDING]
    if all(is_unbounded(low[row], high[row]) for row in used) or len(used) == 1:
        every = len(used) == len(rows) > 2
        return "any action" if every else listed([names[row] for row in used], "or", _MOST_ACTIONS)
    if len(rows) == 2 and high[rows[0]] - low[rows[0]] > _ROUNDING:
        row = rows[counted_positions(game.infosets[index], counts)[0]]
        bound = bound_text(low[row], high[row])
        if game.set_names[index]:  # the player has more sets, so room is short
            return f"{names[row]} ({bound})"
        return f"{names[row]} with probability {bound}"
    shares = [f"{names[row]} ({span_text(low[row], high[row])})" for row in used]
    return listed(shares, "or", _MOST_ACTIONS)


def node_texts(game: Game, index: int) -> tuple[str, ...]:
    """For each node of the set, what its player believes who believes to be there."""
    members = game.members[index]
    if signalling := signalling_of(game):
        sender = game.player_names[signalling.sender]
        return tuple(f"{sender} is {kind}" for kind in game.move_names(0))
    paths = [[_move_text(game, *step) for step in game.path_to(node)] for node in members]
    uses = Counter(move for path in paths for move in set(path))
    texts = []
    for path in paths:
        telling = [move for move in path if uses[move] < len(paths)]
        own = [move for move in telling if uses[move] == 1]
        texts.append(listed(own[-1:] or telling[-_MOST_MOVES:]))
    return distinct_names(tuple(texts), "play is at node {} of the set")


def _move_text(game: Game, node: int, position: int) -> str:
    index = game.nodes[node].infoset
    who = "chance" if index is None else game.player_names[game.infosets[index].player]
    return f"{who} chose {game.move_names(node)[position]}"
