"""Learning direction: whether subjects move toward the best response to their last match."""

from collections.abc import Sequence

import numpy as np

from core.analysis.measures import CLOSE, player_name
from core.analysis.request import Request
from core.arrays import Floats, Ints, ratio
from core.data.experiment import Experiment, Group
from core.data.matches import as_played, is_partly_recorded, matches_of
from core.data.outcomes import batches
from core.game.formula.game import NumberGame
from core.game.ties import ties_of
from core.jobs import checkpoint
from core.tables.analysis.findings import Finding, Panel, Sample, Trace, finding
from core.tables.analysis.number_direction import number_direction
from core.tables.table import Row

COLUMNS = ("player", "subjects", "strict", "inclusive")
MEASURE = "Share of subjects who fit"


def direction(request: Request, sample: Sample) -> Finding:
    experiment = request.experiment
    if isinstance(experiment.game, NumberGame):
        return number_direction(experiment.game, sample)
    tallies = [changes(experiment, group) for group in sample.groups]
    toward, against, none, neither = np.concatenate(tallies, axis=2)
    judged = toward + against + none + neither > 0
    fits = [judged, judged & (toward > against), judged & (toward + none > against)]
    totals = np.sum([*fits, toward, against, none], axis=2).T
    players = [p for p, owned in enumerate(experiment.game.player_infosets) if owned]
    players = players[: 1 if experiment.one_role else None]
    rows: list[Row] = [(player_name(experiment, p), *totals[p].tolist()) for p in players]
    return finding(
        (*COLUMNS, "toward", "against", "none"),
        rows,
        MEASURE,
        fit_panel([(p, player_name(experiment, p), totals[p, :3]) for p in players]),
        "Strict: subjects with more changes toward the best response than against it. "
        "Inclusive: staying put counts as toward.",
        "No change can be judged here: that needs a choice at one information set in two periods "
        "in a row."
        if not judged.any()
        else "",
    )


def fit_panel(players: Sequence[tuple[int, str, Ints]]) -> Panel:
    """From each player's number, name, and counts of all, strict and inclusive subjects."""
    traces = (Trace(name, ratio(n[1:].astype(float), n[:1]), p) for p, name, n in players)
    return Panel("", COLUMNS[2:], tuple(traces))


def _as_seen(experiment: Experiment, group: Group) -> tuple[Ints, Ints, Floats]:
    """The period, cells and profile of each match but the last period's, as subjects knew it."""
    game, last = experiment.tree, group.periods - 1
    if not is_partly_recorded(game, group, experiment.one_role):
        matches = matches_of(game, group, experiment.one_role)
        early = matches.period < last
        return matches.period[early], matches.cells[:, early], matches.profiles[:, early]
    matching = as_played(game, group)
    cells = matching.cells(range(group.periods), by_view=True)[:last]
    period, view = np.nonzero((cells >= 0).any(axis=1))
    return period, cells[period, :, view].T, matching.views[period, :, view].T


def changes(experiment: Experiment, group: Group) -> Ints:
    """Shape (toward, against, none and neither; players; slots)."""
    game, slots = experiment.tree, group.choices.shape[2]
    periods, cells, profiles = _as_seen(experiment, group)
    counted = group.counted.reshape(group.periods, -1)
    choices = group.choices.reshape(group.periods, -1)
    tally = np.zeros((4, len(game.players), slots), dtype=np.intp)
    for some in batches(game, len(periods)):
        period, seated = periods[some], cells[:, some]
        replies = ties_of(game).best(profiles[:, some])
        moved = choices[period + 1, seated] - profiles[:, some]
        both = (seated >= 0) & counted[period, seated] & counted[period + 1, seated]
        for infoset, rows in zip(game.infosets, game.rows, strict=True):
            if len(rows) > 1:
                best = replies[rows]
                gain, still = (moved[rows] * best).sum(axis=0), np.abs(moved[rows]).max(axis=0)
                kind = np.select([gain > CLOSE, gain < -CLOSE, still <= CLOSE], [0, 1, 2], 3)
                player, kept = 0 if experiment.one_role else infoset.player, both[rows.start]
                np.add.at(tally, (kind[kept], player, seated[rows.start, kept] % slots), 1)
        checkpoint()
    return tally
