"""The command `rank`."""

import argparse

from core.commands.fit import add_study_options, data_and_models, studies_of
from core.commands.options import check_word
from core.errors import InputError, quoted
from core.fitting.mixture.limits import USUAL_KINDS
from core.fitting.mixture.training import kind_titles
from core.fitting.models import MIXTURE, model_titles, ranked_titles
from core.fitting.ranking import rank_models
from core.game.formula.game import NumberGame
from core.jobs import last, stage, tracked
from core.tables.fits import ranking_records
from core.tables.table import Row, Table, rows_of

_COLUMNS = ("treatment", "model", "score", "low", "high", "verdict")


def add_options(parser: argparse.ArgumentParser) -> None:
    names = f"{', '.join(model_titles())} (default: all). The plain rivals always run."
    names += f" With {MIXTURE}, the mixture of the other models is ranked too."
    parser.add_argument("--model", action="extend", nargs="+", default=[], help=names)
    mixture = "also rank the mixture of these models, whichever others are ranked"
    parser.add_argument("--mixture", nargs="+", default=[], metavar="MODEL", help=mixture)
    add_study_options(parser)


def run(options: argparse.Namespace) -> Table:
    data, models = data_and_models(options, known := ranked_titles())
    for kind in (kinds := list(dict.fromkeys(options.mixture))):
        check_word("mixture", kind, kind_titles())
    is_mixed, models = MIXTURE in models, [name for name in models if name != MIXTURE]
    if is_mixed and not kinds:
        models = kinds = models if len(models) > 1 else list(dict.fromkeys([*models, *USUAL_KINDS]))
    with stage(0.0, 0.05):
        studies, notes = studies_of(options, data, [*(models or known), *kinds])
    rows: list[Row] = []
    of_numbers = isinstance(studies[0].experiment.game, NumberGame)
    columns = (*_COLUMNS, "miss") if of_numbers else _COLUMNS
    for study in tracked(studies):
        name = quoted(study.treatment) if study.treatment else "The data"
        try:
            ranking = last(rank_models(study, models, kinds=kinds))
        except InputError as error:
            notes.append(f"{name} is left out. {error}")
            if not rows and study is studies[-1]:
                raise InputError(f"{study.experiment.name}: {error}") from None
            continue
        rows += rows_of(ranking_records(ranking), columns)
        notes.append(
            f"{name}: {ranking.summary} {' '.join(ranking.notes)} {ranking.miss_note}".strip()
        )
        notes += [f"{name}, {model} is left out: {why}" for model, why in ranking.left_out]
    return Table("Ranking out of sample", columns, rows, tuple(notes))
