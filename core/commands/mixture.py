"""The command `mixture`."""

import argparse

from core.commands.fit import add_study_options, data_and_models, studies_of
from core.errors import InputError, quoted
from core.fitting.mixture.kinds import find_kinds_in_each
from core.fitting.mixture.limits import MOST_KINDS, USUAL_KINDS
from core.fitting.mixture.training import kind_titles
from core.jobs import stage, tracked
from core.tables.mixture import MIXTURE_TABLES
from core.tables.table import Row, Table, rows_of


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    names = f"up to {MOST_KINDS} of {', '.join(kind_titles())} (default: {' '.join(USUAL_KINDS)})"
    add("--model", action="extend", nargs="+", default=[], help=names)
    tables = "; ".join(f"{name}: {table.title.lower()}" for name, table in MIXTURE_TABLES.items())
    add("--table", choices=list(MIXTURE_TABLES), default="probabilities", help=tables)
    count = "the number of kinds (default: by held-out score)"
    add("--kinds", type=int, choices=range(1, MOST_KINDS + 1), metavar="N", help=count)
    add_study_options(parser, usual_anchor="fitted")


def run(options: argparse.Namespace) -> Table:
    data, models = data_and_models(options, kind_titles())
    models = models or list(USUAL_KINDS)
    with stage(0.0, 0.05):
        studies, notes = studies_of(options, data, models)
    with stage(0.05, 0.9):
        outcomes = find_kinds_in_each(studies, models, options.kinds or 0)
    if all(isinstance(outcome, str) for outcome in outcomes):
        raise InputError(f"{studies[0].experiment.name}: {outcomes[0]}")
    table = MIXTURE_TABLES[options.table]
    rows: list[Row] = []
    with stage(0.9, 1.0):
        for study, outcome in zip(tracked(studies), outcomes, strict=True):
            name = quoted(study.treatment) if study.treatment else "The data"
            if isinstance(outcome, str):
                notes.append(f"{name} is left out. {outcome}")
                continue
            rows += ((study.treatment, *r) for r in rows_of(table.records(outcome), table.columns))
            notes.append(f"{name}: {outcome.summary} {' '.join(outcome.notes)}")
    return Table(table.title, ("treatment", *table.columns), rows, (*notes, table.note))
