"""What the Fit view draws of a ranking, and its numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.comparison import block_middles, drawn_block
from core.analysis.msd import Scoring, block_totals
from core.arrays import Floats, ratio
from core.data.experiment import is_synthetic
from core.fitting.ranking import Ranking, Scored
from core.game.values import evaluator
from core.scenario.fit import FitSettings
from core.simulate.matching import home_rows
from core.tables.plotted.numbers import ACTION, Numbers, Record, keys_of, marked


@dataclass(frozen=True, eq=False)
class Prediction:
    """Means over blocks of periods, of shape (blocks, actions). NaN where nothing is scored."""

    block: int
    middles: Floats
    observed: Floats
    predicted: Floats


def scored_of(ranking: Ranking | None, model: str | None) -> Scored | None:
    return next((s for s in ranking.scored if s.model == model), None) if ranking else None


def with_yardstick(ranking: Ranking, scored: Scored) -> list[Scored]:
    """The model, and the best of the others if there is one yet."""
    return [scored, *[other for other in ranking.scored if other is not scored][:1]]


def prediction_of(ranking: Ranking, scored: Scored) -> Prediction:
    periods = len(ranking.play)
    block = drawn_block(periods, Scoring.block)
    observed, predicted = (
        ratio(block_totals(np.nan_to_num(play), block), block_totals(1.0 - np.isnan(play), block))
        for play in (ranking.play, scored.play)
    )
    return Prediction(block, block_middles(periods, block), observed, predicted)


def predicted_in(ranking: Ranking, scored: Scored, period: int) -> tuple[Floats, Floats] | None:
    """The mean prediction and its outcomes, if every information set has one."""
    experiment = ranking.study.experiment
    play = scored.play[period - 1, home_rows(experiment.game, experiment.one_role)]
    if np.isnan(play).any():
        return None
    return play, evaluator(experiment.game).outcomes(play[:, None])[:, 0]


def fit_numbers(ranking: Ranking, settings: FitSettings, rows: Sequence[int]) -> Numbers:
    study, picked = ranking.study, scored_of(ranking, settings.model)
    synthetic = is_synthetic(study.treatment)
    whose = {"treatment": study.treatment, "condition": ": ".join(study.level or ())}
    records = list(_ranking_records(ranking))
    if picked and settings.shown == "play":
        records += _play_records(ranking, picked, rows)
    elif picked and settings.shown != "estimates":
        for scored in with_yardstick(ranking, picked):
            records += (_group_records if settings.shown == "groups" else _subject_records)(
                ranking, scored
            )
    columns = (
        "series",
        *whose,
        "model",
        "score",
        "low",
        "high",
        "verdict",
        "group",
        "subject",
        "period",
    )
    records = [{**record, **whose, **marked(synthetic)} for record in records]
    return Numbers((*columns, *ACTION, "probability"), records, synthetic)


def _ranking_records(ranking: Ranking) -> Iterator[Record]:
    for s in ranking.scored:
        score: Record = {"score": s.score, "low": s.low, "high": s.high, "verdict": s.verdict}
        yield {"series": "ranking", "model": s.model, **score}


def _play_records(ranking: Ranking, scored: Scored, rows: Sequence[int]) -> Iterator[Record]:
    drawn, keys = prediction_of(ranking, scored), keys_of(ranking.study.experiment.game, rows)
    for series, model, means in (
        ("observed", "", drawn.observed),
        ("predicted", scored.model, drawn.predicted),
    ):
        for period, mean in zip(drawn.middles, means, strict=True):
            for row, key in keys.items():
                point = {"period": period, **key, "probability": mean[row]}
                yield {"series": series, "model": model, **point}


def _group_records(ranking: Ranking, scored: Scored) -> Iterator[Record]:
    for group, score in zip(ranking.study.groups, scored.by_group.tolist(), strict=True):
        yield {"series": "group", "model": scored.model, "group": group.label, "score": score}


def _subject_records(ranking: Ranking, scored: Scored) -> Iterator[Record]:
    for subject, score in zip(ranking.subjects, scored.by_subject.tolist(), strict=True):
        group = ranking.study.groups[subject.group].label
        players = " ".join(str(player + 1) for player, _ in subject.seats)
        who: Record = {"group": group, "player": players, "subject": subject.name}
        yield {"series": "subject", "model": scored.model, **who, "score": score}
