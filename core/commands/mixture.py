"""The command `mixture`."""

import argparse
from collections.abc import Sequence

from core.commands.fit import add_study_options, data_and_models, studies_of
from core.errors import InputError, quoted
from core.fitting.mixture.kinds import find_kinds_in_each
from core.fitting.mixture.limits import MOST_KINDS, USUAL_KINDS
from core.fitting.mixture.training import kind_titles
from core.fitting.study import Study
from core.jobs import stage, tracked
from core.tables import own_fits
from core.tables.mixture import MIXTURE_TABLES
from core.tables.table import Row, Table, rows_of

_OWN = "subjects"


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    names = f"up to {MOST_KINDS} of {', '.join(kind_titles())} (default: {' '.join(USUAL_KINDS)})"
    add("--model", action="extend", nargs="+", default=[], help=names)
    titles = {name: table.title for name, table in MIXTURE_TABLES.items()} | {_OWN: own_fits.TITLE}
    tables = "; ".join(f"{name}: {title.lower()}" for name, title in titles.items())
    add("--table", choices=list(titles), default="probabilities", help=tables)
    count = "the number of kinds (default: by held-out score)"
    add("--kinds", type=int, choices=range(1, MOST_KINDS + 1), metavar="N", help=count)
    add_study_options(parser, usual_anchor="fitted")


def run(options: argparse.Namespace) -> Table:
    data, models = data_and_models(options, kind_titles())
    models = models or list(USUAL_KINDS)
    with stage(0.0, 0.05):
        studies, notes = studies_of(options, data, models)
    with stage(0.05, 1.0):
        if options.table == _OWN:
            return _own_table(studies, models, notes)
        outcomes = find_kinds_in_each(studies, models, options.kinds or 0)
    if all(isinstance(outcome, str) for outcome in outcomes):
        raise InputError(f"{studies[0].experiment.name}: {outcomes[0]}")
    table = MIXTURE_TABLES[options.table]
    rows: list[Row] = []
    for study, outcome in zip(studies, outcomes, strict=True):
        if isinstance(outcome, str):
            notes.append(f"{_name(study)} is left out. {outcome}")
            continue
        rows += ((study.treatment, *r) for r in rows_of(table.records(outcome), table.columns))
        notes.append(f"{_name(study)}: {outcome.summary} {' '.join(outcome.notes)}")
    return Table(table.title, ("treatment", *table.columns), rows, (*notes, table.note))


def _own_table(studies: Sequence[Study], models: Sequence[str], notes: list[str]) -> Table:
    """It needs no mixture, so one person's play is enough."""
    rows: list[Row] = []
    for study in tracked(studies):
        try:
            own = rows_of(own_fits.own_records(study, models), own_fits.COLUMNS)
            rows += ((study.treatment, *row) for row in own)
        except InputError as error:
            if not rows and study is studies[-1]:
                raise InputError(f"{study.experiment.name}: {error}") from None
            notes.append(f"{_name(study)} is left out. {error}")
    return Table(own_fits.TITLE, ("treatment", *own_fits.COLUMNS), rows, (*notes, own_fits.NOTE))


def _name(study: Study) -> str:
    return quoted(study.treatment) if study.treatment else "The data"
