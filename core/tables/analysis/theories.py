"""Mean play against three theories of where play settles: for groups, or for a series of games."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from math import inf, isnan

import numpy as np

from core.analysis.measures import mean_play, shown_actions
from core.analysis.msd import mean_where_known
from core.analysis.request import Request, TableName
from core.arrays import Floats, Ints
from core.errors import InputError
from core.files import RESOURCES
from core.fitting.qre_fit import closest_lambda
from core.game.formula.game import NumberGame
from core.game.kinds import AnyGame, as_any_game
from core.game.nfg import parse_nfg
from core.game.profiles import shown_rows
from core.game.table import table_leaves
from core.game.tree import Game
from core.jobs import checkpoint
from core.simulate.matching import home_rows
from core.solve.equilibria import find_equilibria
from core.solve.impulse_balance import impulse_balance
from core.solve.nearest import nearest
from core.solve.numbers.equilibria import symmetric_equilibria
from core.solve.qre import trace_branch
from core.tables.analysis.findings import Finding, Panel, Sample, Trace, finding
from core.tables.table import Row

_SAME = 1e-9  # squared distances
_DISTANCE = "The squared distance is summed over all actions of the information sets with a record."
_NO_BALANCE = "Impulse balance needs a 2 × 2 game without a pure equilibrium."
_IN_THE_SOURCE = (
    "The source sums over one action of each player, which gives half of each distance here."
)


@dataclass(frozen=True, eq=False)
class _Play:
    """Arrays have shape (units, actions). `observed` is NaN at a set without a record."""

    unit: str
    units: Sequence[str]
    shown: dict[int, str]  # the rows that are listed, with their names
    observed: Floats
    theories: dict[str, Floats]
    notes: tuple[str, ...]
    numbers: Floats | None = None  # with these, a profile is listed as its mean number

    @property
    def measure(self) -> str:
        return "probability" if self.numbers is None else "number"


@dataclass(frozen=True, eq=False)
class _Series:
    citation: str
    games: tuple[Game, ...]
    observed: Floats  # each player's share of their first action


def _compare(
    unit: str,
    units: Sequence[str],
    games: Sequence[Game],
    shown: dict[int, str],
    observed: Floats,
    pooled: bool = False,
    same_as: Ints | None = None,
) -> _Play:
    """With `pooled`, Nash is one equilibrium for all units: the nearest to their mean."""
    branches, equilibria = {}, {}
    for game in dict.fromkeys(games):
        branches[game] = trace_branch(game)
        equilibria[game] = find_equilibria(game)
    lam = closest_lambda([branches[game] for game in games], observed)
    targets = mean_where_known(observed, 0)[None] if pooled else observed
    points = []
    for game, target in zip(games, targets, strict=False):
        if (point := nearest(equilibria[game], target, same_as)) is not None:
            points.append(point.profile)
        checkpoint()
    theories, kind = {}, "equilibrium" if same_as is None else "symmetric equilibrium"
    if len(points) == len(targets):
        # Where nothing was recorded, one point of a set is as near as another.
        theories["Nash"] = np.where(np.isnan(observed), np.nan, points)
        nash = f"Nash is the {kind} nearest to {'the mean' if pooled else f'each {unit}’s'} play."
    else:
        nash = f"Nash is left out, since no {kind} is known."
    at_lambda = {game: branch.at(0.0 if isnan(lam) else lam) for game, branch in branches.items()}
    theories["Quantal response"] = np.array([at_lambda[game] for game in games])
    with suppress(InputError):  # it is for 2 × 2 games only, as the note says
        theories["Impulse balance"] = np.array([impulse_balance(game) for game in games])
    balance = "" if "Impulse balance" in theories else f" {_NO_BALANCE}"
    notes = (
        f"{nash} {_lambda_note(lam)}{balance}",
        *(
            f"{found.note} A nearer equilibrium may therefore exist."
            for found in equilibria.values()
            if not found.complete
        ),
    )
    return _Play(unit, units, shown, observed, theories, notes)


def _compare_numbers(
    game: NumberGame, units: Sequence[str], observed: Floats, pooled: bool
) -> _Play:
    branch, found = trace_branch(game), symmetric_equilibria(game)
    lam, theories = closest_lambda([branch] * len(units), observed), {}
    targets = np.broadcast_to(observed.mean(axis=0), observed.shape) if pooled else observed
    if found.components:
        gaps = np.square(targets[..., None] - found.profiles).sum(axis=1)
        theories["Nash"] = found.profiles.T[gaps.argmin(axis=1)]
    theories["Quantal response"] = np.tile(branch.at(0.0 if isnan(lam) else lam), (len(units), 1))
    notes = (
        f"Nash is the symmetric equilibrium nearest to {'the mean' if pooled else 'each group’s'} "
        f"play. {_lambda_note(lam)} Nearness goes by each number's share, not by the mean.",
        *(() if found.complete else (found.note,)),
    )
    return _Play("group", units, {0: "mean number"}, observed, theories, notes, game.numbers)


def _lambda_note(lam: float) -> str:
    if isnan(lam):
        return "Quantal response has no fitted lambda: every lambda fits alike."
    if lam == inf:
        return "Quantal response is its limit, which fits best by least squares."
    return f"Quantal response has one lambda, {lam:.3g}, fitted by least squares."


def _shown(play: _Play) -> dict[str, Floats]:
    every = {"Observed": play.observed, **play.theories}
    if play.numbers is not None:
        return {name: values @ play.numbers[:, None] for name, values in every.items()}
    return {name: values[:, list(play.shown)] for name, values in every.items()}


def _means(play: _Play) -> Finding:
    means = {name: mean_where_known(values, 0) for name, values in _shown(play).items()}
    rows: list[Row] = [(name, *values.tolist()) for name, values in means.items()]
    panel = Panel("", tuple(play.shown.values()), tuple(map(Trace, means, means.values())))
    columns, measure = ("play", *panel.categories), f"Mean {play.measure}"
    return finding(columns, rows, measure, panel, *play.notes, is_share=play.numbers is None)


def _one_by_one(play: _Play) -> Finding:
    every = _shown(play)
    rows: list[Row] = [
        (unit, name, *(float(values[at, column]) for values in every.values()))
        for column, name in enumerate(play.shown.values())
        for at, unit in enumerate(play.units)
    ]
    first, *rest = (
        Panel(
            name,
            tuple(play.units),
            tuple(Trace(t, v[:, at], dashed=t in play.theories) for t, v in every.items()),
        )
        for at, name in enumerate(play.shown.values())
    )
    measure = f"{play.measure.capitalize()}, by {play.unit}"
    found = finding((play.unit, "choice", *every), rows, measure, first, *play.notes, lines=True)
    picture = replace(found.picture, panels=(first, *rest), is_share=play.numbers is None)
    return replace(found, picture=picture)


def _distances(play: _Play) -> Finding:
    squares = np.array([np.nansum((own - play.observed) ** 2, 1) for own in play.theories.values()])
    closest = (squares <= squares.min(axis=0) + _SAME).sum(axis=1).tolist()
    rows = list(zip(play.theories, squares.mean(axis=1).tolist(), closest, strict=True))
    panel = Panel("", tuple(play.theories), (Trace("", squares.mean(axis=1), groups=squares.T),))
    measure = f"Squared distance from observed play: the mean, and each {play.unit}"
    columns = ("theory", "squared distance", f"closest in {play.unit}s")
    found = finding(columns, rows, measure, panel, _DISTANCE, *play.notes, is_share=False)
    return found.with_table(digits=4)


SHOWN: dict[TableName, Callable[[_Play], Finding]] = {
    "theories": _means,
    "theories-each": _one_by_one,
    "distances": _distances,
}


def of_groups(request: Request, sample: Sample) -> Finding:
    experiment, groups = request.experiment, sample.groups
    game = as_any_game(experiment.game, "This table")
    observed = np.array([mean_play(experiment, group) for group in groups])
    labels, pooled = [group.label for group in groups], request.table == "theories"
    if isinstance(game, NumberGame):
        return SHOWN[request.table](_compare_numbers(game, labels, observed, pooled))
    rows = dict(shown_actions(experiment, request.counts))
    if not rows:
        raise InputError("Nobody has a choice in this game, so the theories have nothing to say.")
    same_as = None
    if experiment.one_role:
        same_as = home_rows(game, True)
        observed[:, np.array(game.row_player) > 0] = np.nan  # everyone counts once
    return SHOWN[request.table](
        _compare("group", labels, [game] * len(groups), rows, observed, pooled, same_as)
    )


@cache
def _all_series() -> list[_Series]:
    found = []
    for path in sorted((RESOURCES / "published" / "series").glob("*.json")):
        plain = json.loads(path.read_text(encoding="utf-8"))
        games = tuple(parse_nfg(each["game"], path.name) for each in plain["games"])
        observed = np.array([each["observed"] for each in plain["games"]])
        found.append(_Series(plain["citation"], games, observed))
    return found


def _cells(game: AnyGame) -> list[tuple[Fraction, ...]]:
    if not isinstance(game, Game):
        return []
    leaves = table_leaves(game) if len(game.leaves) == 4 else None
    return [] if leaves is None else [game.leaf_payoffs[leaf] for leaf in leaves.ravel()]


@lru_cache(maxsize=4)
def series_of(game: AnyGame) -> tuple[_Series, int] | None:
    """A published series of 2 × 2 games that has this one's payoff table, and its place there."""
    for series in _all_series() if (cells := _cells(game)) else ():
        if cells in (tables := list(map(_cells, series.games))):
            return series, tables.index(cells)
    return None


def as_published(game: AnyGame, table: TableName, counts: str | None) -> Finding:
    """In the open game's names, and of the actions that its plots count."""
    found = series_of(game)
    assert found is not None
    series, own = found
    numbers = [str(at + 1) for at in range(len(series.games))]
    rows = {row: game.action_title(row) for row in shown_rows(game, counts)}
    observed = np.stack([series.observed, 1 - series.observed], axis=2).reshape(len(numbers), -1)
    play = _compare("game", numbers, series.games, rows, observed)
    source = f"Observed means from {series.citation}"
    if table == "theories":
        theories = {name: values[own, None] for name, values in play.theories.items()}
        play = replace(play, observed=play.observed[own, None], theories=theories)
        source += f", game {own + 1}"
    shown = SHOWN[table](play)
    notes = (f"{source}. The predictions are computed.", *shown.table.notes)
    if table == "distances":
        notes += (_IN_THE_SOURCE,)
    return shown.with_table(title="Published", notes=notes)
