"""A mixture as the Kinds view shows it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from core.analysis.msd import block_totals
from core.arrays import Floats, ratio
from core.data.experiment import is_synthetic
from core.fitting.mixture.kinds import Kind, Mixture
from core.fitting.mixture.people import SubjectPlay
from core.tables.fits import study_context
from core.tables.mixture import MIXTURE_TABLES, readable_table
from core.tables.profiles import ACTION, keys_of
from core.tables.table import Record, Row, Table, marked

_BLOCK = 5


def subjects_by_kind(mixture: Mixture) -> list[int]:
    """By their likeliest kind, the largest first, and within it the surest first."""
    found = mixture.probabilities[:, [mixture.kinds.index(kind) for kind in mixture.possible]]
    order: list[int] = np.lexsort((-found.max(axis=1), found.argmax(axis=1))).tolist()
    return order


def subject_title(mixture: Mixture, subject: int) -> str:
    who, own, study = mixture.subjects[subject], mixture.probabilities[subject], mixture.study
    group = study.groups[who.group].label
    name = who.name[0].upper() + who.name[1:] if " " in who.name else f"Subject {who.name}"
    name += f", group {group}" if group else ""
    if not study.experiment.one_role and len(who.seats) == 1:
        name += f", {study.experiment.game.player_names[who.seats[0][0]]}"
    if len(mixture.possible) == 1:  # then a probability of 1 says nothing of this person
        return name
    return f"{name}: {mixture.kinds[own.argmax()].title}, with probability {own.max():.2f}"


def drawn_means(plays: Floats) -> tuple[int, Floats]:
    """`plays` is (lines, periods), the last observed. Many single choices need block means."""
    is_single = not (plays[-1] % 1 > 0).any()
    block = _BLOCK if is_single and plays.shape[1] >= 4 * _BLOCK else 1
    totals = (block_totals(own.T, block) for own in (np.nan_to_num(plays), 1.0 - np.isnan(plays)))
    return block, ratio(*totals).T


def _shown(mixture: Mixture, table: Table, **changes: Any) -> Table:
    synthetic, context = is_synthetic(mixture.study.treatment), study_context(mixture.study)
    return replace(table, synthetic=synthetic, context=context, **changes)


def shares_table(mixture: Mixture) -> Table:
    rows: list[Row] = [
        (kind.title, kind.share, kind.low, kind.high, _parameters(kind)) for kind in mixture.found
    ]
    columns = "Kind", "Share", "Low", "High", "Parameters"
    title = "Shares" if np.isnan(mixture.found[0].low) else "Shares, with 95% intervals"
    return _shown(mixture, Table(title, columns, tuple(rows)), digits=2, optional=frozenset({4}))


def _parameters(kind: Kind) -> str:
    return ", ".join(f"{e.name} {float(f'{e.value:.2g}'):g}" for e in kind.estimates)


def sizes_table(mixture: Mixture) -> Table:
    full = readable_table(mixture, "kinds", "How many kinds: lower scores are better", ())
    rows = tuple(
        (models, count, score, round(float(bic)), verdict)
        for count, models, score, _, _, bic, verdict in full.rows
    )
    bold = frozenset((at, 1) for at, row in enumerate(rows) if row[-1] == "taken")
    columns = "Models", "Kinds", "Held-out score", "BIC", "Verdict"
    return _shown(mixture, full, columns=columns, rows=rows, notes=(), marked=bold)


def estimates_table(mixture: Mixture) -> Table:
    table = readable_table(mixture, "shares", "Estimates", mixture.notes)
    rows = table.cells
    breaks = frozenset(at for at, own in enumerate(rows) if at and own[0] != rows[at - 1][0])
    return _shown(mixture, table, digits=3, breaks=breaks)


def kind_numbers(mixture: Mixture, subject: int | None, play: SubjectPlay | None) -> Table:
    """Everyone's probabilities, and the play of the subject who is on show."""
    everyone, synthetic = MIXTURE_TABLES["probabilities"], is_synthetic(mixture.study.treatment)
    records = [{"series": "kind", **own} for own in everyone.records(mixture)]
    if subject is not None and play is not None:
        who = mixture.subjects[subject]
        named = {"group": mixture.study.groups[who.group].label, "subject": who.name}
        records += [{**named, **own} for own in _play_records(mixture, play)]
    columns = "series", "group", "subject", "model", "period", *ACTION, "probability"
    return Table.of_records(columns, ({**own, **marked(synthetic)} for own in records), synthetic)


def _play_records(mixture: Mixture, play: SubjectPlay) -> Iterator[Record]:
    game, models = mixture.study.experiment.game, mixture.models
    keys = keys_of(game, range(game.action_count))
    lines = [("observed", "", play.observed)]
    lines += [("predicted", *own) for own in zip(models, play.predicted, strict=True)]
    for series, model, path in lines:
        for at, row in np.argwhere(~np.isnan(path)).tolist():
            when: Record = {"series": series, "model": model, "period": at + 1}
            yield {**when, **keys[row], "probability": path[at, row]}
    for period, own in enumerate(play.probabilities.tolist(), 1):
        for model, chance in zip(models, own, strict=True):
            yield {"series": "kind so far", "model": model, "period": period, "probability": chance}
