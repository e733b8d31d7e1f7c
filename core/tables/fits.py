"""A ranking and its fits as tables. Each use picks its columns from the same records."""

from collections.abc import Iterator, Sequence
from math import isnan

import numpy as np

from core.analysis.measures import player_name
from core.arrays import Floats
from core.data.experiment import is_synthetic
from core.errors import listed
from core.fitting.estimates import Fitted
from core.fitting.models import RIVALS, ranked_titles
from core.fitting.predictions import prediction_of, scored_of, with_yardstick
from core.fitting.ranking import Ranking, Scored
from core.fitting.study import Method, Study
from core.scenario.view_settings import FitSettings
from core.tables.analysis.findings import treatment_title
from core.tables.profiles import ACTION, keys_of, mean_records
from core.tables.table import Cell, Record, Row, Table, marked, named_notes, rows_of

METHODS: dict[Method, str] = {"likelihood": "Likelihood", "msd": "Replay MSD"}
_HELD_OUT = "The mean log loss of a held-out choice. The lowest in each row is in bold."


def ranking_records(ranking: Ranking) -> Iterator[Record]:
    for scored in ranking.scored:
        yield {
            "treatment": ranking.study.treatment,
            "model": scored.model,
            "title": scored.title,
            "kind": "rival" if scored.model in RIVALS else "model",
            "score": scored.score,
            "low": scored.low,
            "high": scored.high,
            "verdict": scored.verdict,
            "miss": scored.miss,
        }


def estimate_records(fit: Fitted, with_loss: bool = False) -> Iterator[Record]:
    """With `with_loss`, a model that has no parameter gives its loss."""
    whose: Record = {"treatment": fit.study.treatment, "model": fit.model}
    whose |= {"title": title_of(fit.model), "method": METHODS[fit.method]}
    for e in fit.estimates:
        bounds: Record = {"low": e.low, "high": e.high, "flag": e.flag.replace(" and", ",")}
        yield {**whose, "parameter": e.name, "estimate": e.value, **bounds}
    if with_loss and not fit.estimates:
        yield {**whose, "parameter": fit.method, "estimate": fit.loss}
    for name, value in fit.totals:
        yield {**whose, "parameter": name, "estimate": value}


def has_intervals(fits: Sequence[Fitted]) -> bool:
    return any(not isnan(e.low) for fit in fits for e in fit.estimates)


def title_of(model: str) -> str:
    return ranked_titles()[model]


def stands_out(scored: Scored) -> bool:
    """With too few groups all are level, which is no finding."""
    return scored.verdict == "first" or (scored.is_level and not isnan(scored.low))


def left_out_notes(ranking: Ranking) -> tuple[str, ...]:
    """One for each reason."""
    titles: dict[str, list[str]] = {}
    for model, why in ranking.left_out:
        titles.setdefault(why, []).append(title_of(model))
    return tuple(
        f"{listed(names, most=len(names))} {'are' if names[1:] else 'is'} left out. {why}"
        for why, names in titles.items()
    )


def ranking_table(ranking: Ranking) -> Table:
    columns = ["title", "kind", "score", "low", "high", "verdict"]
    columns += ["miss"] if ranking.miss_note else []
    notes = ranking.summary, *ranking.notes, ranking.miss_note, *left_out_notes(ranking)
    return Table(
        _titled("Ranking out of sample", ranking.study),
        ("Model", *(name.capitalize() for name in columns[1:])),
        tuple(rows_of(ranking_records(ranking), columns)),
        tuple(filter(None, notes)),
        is_synthetic(ranking.study.treatment),
        digits=4,
        marked=frozenset((at, 2) for at, s in enumerate(ranking.scored) if stands_out(s)),
        context=study_context(ranking.study),
    )


def estimates_table(fits: Sequence[Fitted]) -> Table:
    """Of one study, and at least one fit. A single fit needs no column for its model or method."""
    study, several = fits[0].study, len(fits) > 1
    columns = ["parameter", "estimate", "low", "high", "flag"]
    heads, context = [name.capitalize() for name in columns], study_context(study)
    if several:
        columns, heads = ["title", "method", *columns], ["Model", "Method", *heads]
    else:
        context += (("model", fits[0].model), ("method", fits[0].method))
    rows: list[Row] = []
    starts, notes = set(), named_notes([(title_of(fit.model), fit.note) for fit in fits])
    notes = notes if several else [" ".join(notes)]
    for fit in fits:
        starts.add(len(rows))
        rows += rows_of(estimate_records(fit), columns)
    if any(fit.method == "msd" and fit.model != "levels" for fit in fits):
        notes.append(f"{study.scoring.label(study.groups, study.experiment.one_role)}.")
    if has_intervals(fits):
        notes.append("Low and high bound a 95% interval from resampled groups.")
    return Table(
        _titled("Estimates" if several else f"Estimates of {title_of(fits[0].model)}", study),
        tuple(heads),
        tuple(rows),
        tuple(notes),
        is_synthetic(study.treatment),
        digits=4,
        breaks=frozenset(starts - {0}),
        context=context,
    )


def group_table(ranking: Ranking, models: Sequence[Scored]) -> Table:
    """With a column for each of `models`, of which there is at least one."""
    names = [(group.label,) for group in ranking.study.groups]
    scores = [scored.by_group for scored in models]
    return _scores("Fit by group", ranking.study, ("Group",), names, models, scores)


def subject_table(ranking: Ranking, models: Sequence[Scored]) -> Table:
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
) -> Table:
    scores = np.array(by_model).T
    least = (scores <= scores.min(axis=1, keepdims=True) + 1e-9) & (len(models) > 1)
    return Table(
        _titled(title, study),
        (*columns, *(scored.title for scored in models)),
        tuple((*name, *own) for name, own in zip(names, scores.tolist(), strict=True)),
        (_HELD_OUT,),
        is_synthetic(study.treatment),
        marked=frozenset((row, len(columns) + at) for row, at in np.argwhere(least).tolist()),
        context=study_context(study),
    )


def _titled(title: str, study: Study) -> str:
    level = f"{study.level[0]}: {study.level[1]}" if study.level else ""
    return ", ".join(filter(None, (title, treatment_title(study.treatment), level)))


def study_context(study: Study) -> tuple[tuple[str, Cell], ...]:
    condition = (("condition", ": ".join(study.level)),) if study.level else ()
    return (("treatment", study.treatment), *condition)


def fit_numbers(ranking: Ranking, settings: FitSettings, rows: Sequence[int]) -> Table:
    study, picked = ranking.study, scored_of(ranking, settings.model)
    synthetic = is_synthetic(study.treatment)
    whose = {"treatment": study.treatment, "condition": ": ".join(study.level or ())}
    records = [{"series": "ranking", **record} for record in ranking_records(ranking)]
    if picked and settings.shown == "play":
        drawn, keys = prediction_of(ranking, picked), keys_of(study.experiment.game, rows)
        records += mean_records({"series": "observed"}, drawn.middles, drawn.observed, keys)
        line: Record = {"series": "predicted", "model": picked.model}
        records += mean_records(line, drawn.middles, drawn.predicted, keys)
    elif picked and settings.shown != "estimates":
        scores = _group_records if settings.shown == "groups" else _subject_records
        for scored in with_yardstick(ranking, picked):
            records += scores(ranking, scored)
    ranked = ("model", "score", "low", "high", "verdict")
    miss = ["miss"] if ranking.miss_note else []
    columns = ("series", *whose, *ranked, *miss, "group", "subject", "period")
    records = [{**record, **whose, **marked(synthetic)} for record in records]
    return Table.of_records((*columns, *ACTION, "probability"), records, synthetic)


def _group_records(ranking: Ranking, scored: Scored) -> Iterator[Record]:
    for group, score in zip(ranking.study.groups, scored.by_group.tolist(), strict=True):
        yield {"series": "group", "model": scored.model, "group": group.label, "score": score}


def _subject_records(ranking: Ranking, scored: Scored) -> Iterator[Record]:
    for subject, score in zip(ranking.subjects, scored.by_subject.tolist(), strict=True):
        group = ranking.study.groups[subject.group].label
        players = " ".join(str(player + 1) for player, _ in subject.seats)
        who: Record = {"group": group, "player": players, "subject": subject.name}
        yield {"series": "subject", "model": scored.model, **who, "score": score}
