"""The command `rank`."""

import argparse

from core.commands.fit import add_study_options, studies_of
from core.commands.options import files_and_names
from core.commands.tables import Row, Rows, check_word
from core.errors import InputError, quoted
from core.fitting.models import RIVALS, model_titles
from core.fitting.ranking import rank_models
from core.jobs import last, stage, tracked


def add_options(parser: argparse.ArgumentParser) -> None:
    names = f"{', '.join(model_titles())} (default: all). The plain rivals always run."
    parser.add_argument("--model", action="extend", nargs="+", default=[], help=names)
    add_study_options(parser)


def run(options: argparse.Namespace) -> Rows:
    known = model_titles() | RIVALS
    data, models = files_and_names(options.data, options.model, known)
    for model in models:
        check_word("model", model, tuple(known))
    with stage(0.0, 0.05):
        studies, notes = studies_of(options, data, models or list(known))
    rows: list[Row] = []
    for study in tracked(studies):
        name = quoted(study.treatment) if study.treatment else "The data"
        try:
            ranking = last(rank_models(study, models))
        except InputError as error:
            notes.append(f"{name} is left out. {error}")
            if not rows and study is studies[-1]:
                raise InputError(f"{study.experiment.name}: {error}") from None
            continue
        rows += [
            (study.treatment, s.model, s.score, s.low, s.high, s.verdict) for s in ranking.scored
        ]
        notes.append(f"{name}: {ranking.summary} {' '.join(ranking.notes)}")
        notes += [f"{name}, {model} is left out: {why}" for model, why in ranking.left_out]
    return Rows(("treatment", "model", "score", "low", "high", "verdict"), rows, tuple(notes))
