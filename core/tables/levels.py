"""The paper's Tables 3 and 4 for any game, and the reasoning behind a level in words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.observed import action_counts, periods_title
from core.analysis.published import published_for
from core.analysis.resampling import RESAMPLES
from core.data.experiment import Experiment, is_synthetic
from core.errors import listed
from core.fitting.level_fit import FITTED_LEVELS, LevelFit, fit_levels
from core.game.profiles import shown_rows
from core.game.tree import Game
from core.jobs import tracked
from core.solve.levels import Levels, find_levels
from core.tables.profiles import profile_table
from core.tables.table import Cell, Table, marked

_MOST_ACTIONS, _MOST_OUTCOMES = 24, 16  # columns
_MOST_SETS_IN_WORDS = 3
_SHORT_RUN = 50  # periods; Table 4 fits the first and the last so many of a longer run


@dataclass(frozen=True, eq=False)
class LevelReport:
    levels: Levels
    table: Table
    reasons: tuple[str, ...]  # for each level


@dataclass(frozen=True, eq=False)
class Mixture:
    treatment: str
    periods: str
    weights: tuple[float, ...]
    fit: LevelFit | None = None  # None for a published one


def report_levels(game: Game, counts: str | None, highest: int) -> LevelReport:
    levels = find_levels(game, highest)
    reasons = tuple(_reason(levels, level) for level in range(highest + 1))
    return LevelReport(levels, _level_table(game, levels, counts), reasons)


def _level_table(game: Game, levels: Levels, counts: str | None) -> Table:
    cycle = levels.cycle
    counted = shown_rows(game, counts)
    actions, outcomes = counted[:_MOST_ACTIONS], game.leaf_names[:_MOST_OUTCOMES]
    numbers = np.vstack([levels.profiles[actions], levels.outcomes[: len(outcomes)]]).T.tolist()
    steps = [cycle and cycle.step(level) for level in range(len(numbers))]
    notes = ["The outcomes are those of players who are all of that level."]
    notes += [
        f"The first {len(shown)} of {len(every):,} {kind} are shown."
        for shown, every, kind in (
            (actions, counted, "probabilities"),
            (outcomes, game.leaves, "outcomes"),
        )
        if len(shown) < len(every)
    ]
    repeats = cycle is not None and cycle.length > 1
    return Table(
        "Level-k responses",
        ("Level", "Cycle step", *map(game.action_title, actions), *outcomes),
        tuple((level, steps[level] or np.nan, *row) for level, row in enumerate(numbers)),
        (levels.summary, *notes),
        optional=frozenset((1, *range(2 + len(actions), 2 + len(actions) + len(outcomes)))),
        breaks=frozenset(
            level
            for level, step in enumerate(steps)
            if step == 1 and (repeats or steps.index(1) == level)
        ),
    )


def _reason(levels: Levels, level: int) -> str:
    if level == 0:
        return "Level 0 answers nobody: every action is equally likely."
    game, parts = levels.game, []
    for index, rows in enumerate(game.rows[:_MOST_SETS_IN_WORDS]):
        values, play = levels.values[rows, level - 1], levels.profiles[rows, level]
        used = [game.row_names[rows[at]] for at in np.flatnonzero(play)]
        if len(used) == len(rows) > 1:
            parts.append(f"{game.mover_name(index)} is indifferent")
            continue
        worth = f" ({values.max():.4g} against {values[play == 0].max():.4g})" if rows[1:] else ""
        parts.append(f"{game.mover_name(index)} plays {listed(used, 'or', 3)}{worth}")
    more = "; …" if len(game.rows) > _MOST_SETS_IN_WORDS else "."
    return f"Level {level} answers level {level - 1}: {'; '.join(parts)}{more}"


def fit_mixtures(experiment: Experiment, periods: str | None, seed: int) -> tuple[Mixture, ...]:
    """One for each treatment. Without `periods`, a long run is fitted at its start and its end."""
    found: list[Mixture] = []
    for treatment in tracked(experiment.treatments):
        long = max(group.periods for group in experiment.select(treatment)) > _SHORT_RUN
        for span in [periods] if periods else ["first-fifty", "last-fifty"] if long else ["all"]:
            counts = action_counts(experiment, treatment, None, span)
            if len(counts):
                fit = fit_levels(experiment.played_in(treatment).game, counts, seed)
                found.append(Mixture(treatment, span, tuple(fit.weights.tolist()), fit))
    return tuple(found)


def published_mixtures(game: Game) -> tuple[Mixture, ...]:
    published = published_for(game)
    rows = published.tables["levels"].rows if published else ()
    return tuple(Mixture(row["treatment"], row["periods"], tuple(row["weights"])) for row in rows)


def mixture_table(game: Game, mixtures: tuple[Mixture, ...]) -> Table:
    rows: list[tuple[Cell, ...]] = []
    notes, breaks = ["Least squares over levels 0 to 3."], set[int]()
    for mixture in mixtures:
        fit, name, span = mixture.fit, mixture.treatment, periods_title(mixture.periods)
        if fit is None:
            breaks = breaks or {len(rows)}
            rows.append((f"Paper: {name}", span, np.nan, *mixture.weights))
            continue
        rows.append((name or "All data", span, fit.groups, *mixture.weights))
        if not np.isnan(fit.low).any():
            ends = [f"{low:.2f}–{high:.2f}" for low, high in zip(fit.low, fit.high, strict=True)]
            rows.append(("", "95% interval", "", *ends))
            notes.append(f"Intervals from {RESAMPLES:,} resamples of the groups.")
        notes.append(fit.note)
    if published := published_for(game):
        notes.append(f"Paper: {published.tables['levels'].place} of {published.citation}.")
    return Table(
        "Level-k mixtures",
        ("Treatment", "Periods", "Groups", *(f"Level {k}" for k in range(FITTED_LEVELS))),
        tuple(rows),
        tuple(filter(None, dict.fromkeys(notes))),
        synthetic=any(is_synthetic(mixture.treatment) for mixture in mixtures),
        digits=2,
        breaks=frozenset(breaks),
        optional=frozenset({2}),
    )


def mixture_numbers(mixtures: Sequence[Mixture]) -> Table:
    records = (
        {
            "source": "data" if mixture.fit else "paper",
            "treatment": mixture.treatment,
            "periods": mixture.periods,
            "level": level,
            "share": share,
            **marked(is_synthetic(mixture.treatment)),
        }
        for mixture in mixtures
        for level, share in enumerate(mixture.weights)
    )
    synthetic = any(is_synthetic(mixture.treatment) for mixture in mixtures)
    return Table.of_records(
        ("source", "treatment", "periods", "level", "share"), records, synthetic
    )


def level_numbers(levels: Levels, rows: Sequence[int] | None = None) -> Table:
    profiles = enumerate(levels.profiles.T)
    return profile_table(levels.game, "level", profiles, (levels.summary,), rows)
