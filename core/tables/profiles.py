"""The columns that name an action, and the tables of profiles that many results share."""

from collections.abc import Iterable, Iterator, Sequence

from core.analysis.marks import Mark
from core.arrays import Floats
from core.game.action_sets import ActionSets
from core.game.batched import values_of
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.simulate.paths import Measure
from core.tables.table import Cell, Record, Row, Table

ACTION = ("player", "infoset", "action")
KEYS: dict[Measure, tuple[str, ...]] = {
    "probabilities": ACTION,
    "payoffs": ("player",),
    "outcomes": ("outcome",),
}


def action_keys(game: ActionSets) -> list[tuple[int, int, str]]:
    """The columns player, infoset and action, for each row of a profile."""
    return [(s.player + 1, s.number, name) for s in game.infosets for name in s.names]


def keys_of(
    game: ActionSets, rows: Sequence[int], measure: Measure = "probabilities"
) -> dict[int, Record]:
    """What names each of these rows of a measure's array, as the commands name it."""
    if measure == "payoffs":
        return {row: {"player": row + 1} for row in rows}
    if measure == "outcomes":
        names = game.leaf_names if isinstance(game, Game) else ("mean number",)
        return {row: {"outcome": names[row]} for row in rows}
    actions = action_keys(game)
    return {row: dict(zip(ACTION, actions[row], strict=True)) for row in rows}


def set_records(
    sets: Sequence[Mark], keys: dict[int, Record], measure: Measure = "probabilities"
) -> Iterator[Record]:
    for number, mark in enumerate(sets, 1):
        low, high = mark.spans[measure]
        name = f"{mark.kind.lower()} set {number}"
        for row, key in keys.items():
            yield {"series": name, **key, "low": low[row], "high": high[row]}


def mean_records(
    line: Record, periods: Iterable[float], means: Floats, keys: dict[int, Record]
) -> Iterator[Record]:
    """`means` has a profile for each of `periods`."""
    for period, mean in zip(periods, means, strict=True):
        for row, key in keys.items():
            yield {**line, "period": period, **key, "probability": mean[row]}


def profile_table(
    game: AnyGame,
    column: str,
    profiles: Iterable[tuple[Cell, Floats]],
    notes: Sequence[str] = (),
    rows: Sequence[int] | None = None,
) -> Table:
    """Each profile comes with its value of `column`. Without `rows`, every action is listed."""
    keys = action_keys(game)
    chosen = range(len(keys)) if rows is None else rows

    def lines() -> Iterator[Row]:
        for value, profile in profiles:
            probabilities = profile.tolist()
            yield from ((value, *keys[row], probabilities[row]) for row in chosen)

    return Table("", (column, *ACTION, "probability"), lines(), tuple(notes))


def players_table(game: AnyGame, profile: Floats) -> Table:
    payoffs = values_of(game).payoffs(profile[:, None])[:, 0].tolist()
    rows = [
        (player + 1, name, len(game.player_infosets[player]), payoffs[player])
        for player, name in enumerate(game.player_names)
    ]
    return Table("Players", ("player", "name", "infosets", "payoff"), rows)
