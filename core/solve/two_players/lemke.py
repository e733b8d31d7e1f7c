"""One exact equilibrium of two players, by Lemke's algorithm on the sequence form.

Koller, Megiddo and von Stengel (1996) prove that it ends in an equilibrium, however degenerate
the game, if no payoff is positive and ties between pivots are broken lexicographically.
"""

from fractions import Fraction
from functools import cmp_to_key, lru_cache, partial
from itertools import count
from math import gcd

from core.game.tree import NO_MOVE, Game
from core.solve.budget import Budget, OverBudgetError
from core.solve.polytopes import as_whole
from core.solve.strategic_form import Mixtures
from core.solve.two_players.sequence_form import SequenceForm, Sparse

_MAX_STEPS = 30_000_000
_CONSTANT = -1  # the column of an equation's right side
_BITS_A_STEP = 200  # longer numbers count as several steps

Exact = tuple[Fraction, ...]  # a profile


def sequence_equilibrium(game: Game, floors: tuple[Fraction, ...]) -> Exact | None:
    """None past the limit of steps. A set that its player avoids gets the first action by name."""
    plans = equilibrium_plans(game, floors)
    if plans is None:
        return None
    form, firsts = SequenceForm(game, floors), {rows[0] for rows in game.rows_by_name}
    played = form.behaviour(0, plans[0]) | form.behaviour(1, plans[1])
    return tuple(played.get(row, Fraction(row in firsts)) for row in range(game.action_count))


@lru_cache(maxsize=2)
def equilibrium_plans(game: Game, floors: tuple[Fraction, ...]) -> Mixtures | None:
    form, numbers = SequenceForm(game, floors), count()
    places = [{row: next(numbers) for row in own} for own in form.sequences]
    # A sequence costs no less than its set's price, and is in use only if it costs no more.
    matrix = [
        {places[1 - axis][column]: cost for column, cost in costs.items()}
        for axis in (0, 1)
        for costs in form.costs(axis).values()
    ]
    constants = [0] * len(matrix)
    for axis, place in enumerate(places):
        for flow, total in [({NO_MOVE: 1}, 1), *((flow, 0) for flow in form.flows(axis))]:
            for sign in (1, -1):  # an equation is two inequalities, and its price has two parts
                for row, share in flow.items():
                    matrix[place[row]][len(matrix)] = -sign * share
                matrix.append({place[row]: sign * share for row, share in flow.items()})
                constants.append(-sign * total)
    try:
        solved = _complementary(matrix, constants, Budget(_MAX_STEPS))
    except OverBudgetError:
        return None
    whole = dict(zip(solved, as_whole(solved.values()), strict=True))
    return tuple(
        tuple((row, whole[at]) for row, at in place.items() if whole.get(at)) for place in places
    )


def _complementary(
    matrix: list[Sparse], constants: list[int], budget: Budget
) -> dict[int, Fraction]:
    """A z >= 0 with w = constants + matrix z >= 0 and w z = 0. Its zeros may be left out."""
    size = len(matrix)
    extra = 2 * size  # the columns are w, z, and one that is added to every w until it is 0
    rows = [
        {at: 1, extra: -1, _CONSTANT: constant} | {size + j: -entry for j, entry in row.items()}
        for at, (row, constant) in enumerate(zip(matrix, constants, strict=True))
    ]
    basic, entering = list(range(size)), extra
    leaving = first = min(range(size), key=lambda at: (constants[at], -at))
    rows[first] = {column: -entry for column, entry in rows[first].items()}
    while True:
        _pivot(rows, leaving, entering, budget)
        left, basic[leaving] = basic[leaving], entering
        if left == extra:
            return {
                column - size: Fraction(row.get(_CONSTANT, 0), row[column])
                for row, column in zip(rows, basic, strict=True)
                if column >= size
            }
        entering = (left + size) % extra
        falling = [at for at, row in enumerate(rows) if row.get(entering, 0) > 0]
        leaving = min(falling, key=cmp_to_key(partial(_compare, rows, entering, budget)))


def _compare(rows: list[Sparse], entering: int, budget: Budget, one: int, other: int) -> int:
    """Which row reaches 0 first. Where both do at once, the columns of w decide."""
    first, second = rows[one], rows[other]

    def gap(column: int) -> int:
        return first.get(column, 0) * second[entering] - second.get(column, 0) * first[entering]

    if apart := gap(_CONSTANT):
        return apart
    budget.spend((len(first) + len(second)) // 4)
    return next(filter(None, map(gap, sorted(first.keys() | second.keys()))))


def _pivot(rows: list[Sparse], leaving: int, entering: int, budget: Budget) -> None:
    source = rows[leaving]
    pivot = source[entering]
    budget.spend(len(rows) // 4)
    for at, row in enumerate(rows):
        if at == leaving or not (factor := row.get(entering)):
            continue
        common = gcd(pivot, factor)
        own, taken = pivot // common, factor // common
        new = {column: entry * own for column, entry in row.items()}
        for column, entry in source.items():
            new[column] = new.get(column, 0) - entry * taken
        divisor = gcd(*new.values())
        rows[at] = {column: entry // divisor for column, entry in new.items() if entry}
        budget.spend(len(new) * (1 + pivot.bit_length() // _BITS_A_STEP) ** 2)
