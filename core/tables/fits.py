"""A ranking and its fits as tables."""

from collections.abc import Sequence
from math import isnan

import numpy as np

from core.analysis.measures import player_name
from core.arrays import Floats
from core.data.experiment import is_synthetic
from core.fitting.estimates import Fitted
from core.fitting.models import RIVALS, model_titles
from core.fitting.ranking import Ranking, Scored
from core.fitting.study import Method, Study
from core.tables.table import Cell, ResultTable

METHODS: dict[Method, str] = {"likelihood": "Likelihood", "msd": "Replay MSD"}
_HELD_OUT = "The mean log loss of a held-out choice. The lowest in each row is in bold."


def title_of(model: str) -> str:
    return (model_titles() | RIVALS)[model]


def stands_out(scored: Scored) -> bool:
    """With too few groups all are level, which is no finding."""
    return scored.verdict == "first" or (scored.is_level and not isnan(scored.low))


def left_out_notes(ranking: Ranking) -> tuple[str, ...]:
    return tuple(f"{title_of(model)} is left out. {why}" for model, why in ranking.left_out)


def ranking_table(ranking: Ranking) -> ResultTable:
    rows = tuple(
        (s.title, "rival" if s.model in RIVALS else "model", s.score, s.low, s.high, s.verdict)
        for s in ranking.scored
    )
    return ResultTable(
        _titled("Ranking out of sample", ranking.study),
        ("Model", "Kind", "Score", "Low", "High", "Verdict"),
        rows,
        (ranking.summary, *ranking.notes, *left_out_notes(ranking)),
        is_synthetic(ranking.study.treatment),
        digits=4,
        marked=frozenset((at, 2) for at, s in enumerate(ranking.scored) if stands_out(s)),
        context=_context(ranking.study),
    )


def estimates_table(fits: Sequence[Fitted]) -> ResultTable:
    """Of one study, and at least one fit. A single fit needs no column for its model or method."""
    study, several = fits[0].study, len(fits) > 1
    rows: list[tuple[Cell, ...]] = []
    starts, notes = set(), []
    for fit in fits:
        name = (title_of(fit.model), METHODS[fit.method])
        starts.add(len(rows))
        for e in fit.estimates:
            rows.append(
                (*name * several, e.name, e.value, e.low, e.high, e.flag.replace(" and", ","))
            )
        rows += [(*name * several, total, value, "", "", "") for total, value in fit.totals]
        notes.append(f"{name[0]}: {fit.note.strip()}" if several else fit.note.strip())
    if any(fit.method == "msd" and fit.model != "levels" for fit in fits):
        notes.append(f"{study.scoring.label}.")
    if any(not isnan(e.low) for fit in fits for e in fit.estimates):
        notes.append("Low and high bound a 95% interval from resampled groups.")
    one = (("model", fits[0].model), ("method", fits[0].method))
    return ResultTable(
        _titled("Estimates" if several else f"Estimates of {title_of(fits[0].model)}", study),
        (*(("Model", "Method") if several else ()), "Parameter", "Estimate", "Low", "High", "Flag"),
        tuple(rows),
        tuple(notes),
        is_synthetic(study.treatment),
        digits=4,
        breaks=frozenset(starts - {0}),
        context=_context(study) + one * (not several),
    )


def group_table(ranking: Ranking, models: Sequence[Scored]) -> ResultTable:
    """With a column for each of `models`, of which there is at least one."""
    names = [(group.label,) for group in ranking.study.groups]
    scores = [scored.by_group for scored in models]
    return _scores("Fit by group", ranking.study, ("Group",), names, models, scores)


def subject_table(ranking: Ranking, models: Sequence[Scored]) -> ResultTable:
    study = ranking.study
    names = []
    for subject in ranking.subjects:
        roles = ", ".join(player_name(study.experiment, player) for player, _ in subject.seats)
        names.append((study.groups[subject.group].label, roles, subject.name))
    scores = [scored.by_subject for scored in models]
    return _scores("Fit by subject", study, ("Group", "Role", "Subject"), names, models, scores)


def _scores(
    title: str,
    study: Study,
    columns: tuple[str, ...],
    names: Sequence[tuple[Cell, ...]],
    models: Sequence[Scored],
    by_model: Sequence[Floats],
) -> ResultTable:
    scores = np.array(by_model).T
    least = (scores <= scores.min(axis=1, keepdims=True) + 1e-9) & (len(models) > 1)
    return ResultTable(
        _titled(title, study),
        (*columns, *(scored.title for scored in models)),
        tuple((*name, *own) for name, own in zip(names, scores.tolist(), strict=True)),
        (_HELD_OUT,),
        is_synthetic(study.treatment),
        marked=frozenset((row, len(columns) + at) for row, at in np.argwhere(least).tolist()),
        context=_context(study),
    )


def _titled(title: str, study: Study) -> str:
    level = f"{study.level[0]}: {study.level[1]}" if study.level else ""
    treatment = ("treatment " if study.treatment.isdigit() else "") + study.treatment
    return ", ".join(filter(None, (title, treatment, level)))


def _context(study: Study) -> tuple[tuple[str, Cell], ...]:
    condition = (("condition", ": ".join(study.level)),) if study.level else ()
    return (("treatment", study.treatment), *condition)
