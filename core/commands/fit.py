"""The command `fit`."""

import argparse
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from core.analysis.msd import Scoring
from core.analysis.observed import period_slice, periods_title
from core.commands.data import (
    SCORING,
    add_periods_and_seed,
    add_scored_data,
    experiment_and_counted,
    files_and_names,
    find_named,
    level_of,
)
from core.commands.options import SEED, add_setting, check_word, values_of
from core.errors import InputError, listed, quoted
from core.fitting.exact import estimate_all
from core.fitting.losses import MOST_RUNS
from core.fitting.models import model_titles
from core.fitting.study import Anchor, Method, Study
from core.jobs import stage
from core.rules.registry import RULES, parameters_of, parse_settings
from core.settings import setting_of
from core.solve.qre_equations import Form
from core.tables.fits import estimate_records, has_intervals
from core.tables.table import Table, rows_of

_USE = {"runs": f"For msd, which uses at most {MOST_RUNS}."}
_OF_MSD = [
    replace(s, meaning=f"{s.meaning} {_USE.get(s.name, 'For msd.')}")
    for s in SCORING
    if s.name != "initial"
]
_COLUMNS = ("treatment", "model", "parameter", "estimate", "low", "high")


def add_study_options(
    parser: argparse.ArgumentParser, usual_anchor: str = "fitted; off for single actions"
) -> None:
    add_scored_data(parser, "experience=2")
    add_setting(parser, setting_of(Scoring, "initial"))
    anchor = f"whether rules follow a subject's own play (default: {usual_anchor})"
    parser.add_argument("--anchor", choices=get_args(Anchor), help=anchor)
    add_periods_and_seed(parser)
    text = "only this one; give it again for more (default: all)"
    parser.add_argument("--treatment", action="append", default=[], help=text)
    text = "one set of parameters for all the treatments; a ranking then holds each of them out"
    parser.add_argument("--pooled", action="store_true", help=text)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", action="extend", nargs="+", required=True, help=", ".join(model_titles()))
    add("--method", choices=get_args(Method), help="default: likelihood, and msd for levels")
    add("--form", choices=get_args(Form), help="of qre (default: strategic)")
    for setting in _OF_MSD:
        add_setting(parser, setting)
    add_study_options(parser)


def data_and_models(
    options: argparse.Namespace, known: Collection[str]
) -> tuple[list[Path], list[str]]:
    data, models = files_and_names(options.data, options.model, known)
    for model in models:
        check_word("model", model, known)
    return data, list(dict.fromkeys(models))


def studies_of(
    options: argparse.Namespace,
    data: Sequence[Path],
    models: Sequence[str],
    scoring: Scoring | None = None,
) -> tuple[list[Study], list[str]]:
    """One for each treatment that has choices, or one for all; and notes on the data."""
    SEED.check(options.seed)
    period_slice(options.periods)
    if not data or not models:
        raise InputError("This needs at least one data file and one model.")
    settings = _held_settings([name for name in models if name in RULES], dict(options.set))
    experiment, _ = experiment_and_counted(options, data)
    asked = options.periods, options.initial, scoring or Scoring(), settings, options.seed
    named = {find_named("treatment", typed, experiment.treatments) for typed in options.treatment}
    level = level_of(options, experiment)
    studies = [
        Study(experiment, treatment, level, *asked, options.anchor)
        for treatment in experiment.treatments
        if treatment in named or not named
    ]
    periods = periods_title(options.periods) + (f" with {': '.join(level)}" if level else "")
    if not any(study.groups for study in studies):
        raise InputError(f"periods: {experiment.name} has no choices in {periods}.")
    notes = [*experiment.notes, *(["The data is synthetic."] if experiment.synthetic else [])]
    for study in (study for study in studies if not study.groups):
        notes.append(f"{quoted(study.treatment)} has no choices in {periods}, and is left out.")
    studies = [study for study in studies if study.groups]
    if options.pooled:
        return [studies[0].pooling(experiment, [study.treatment for study in studies])], notes
    return studies, notes


def _held_settings(rules: list[str], typed: dict[str, object]) -> tuple[tuple[str, float], ...]:
    held = [name for name, parameter in parameters_of(rules).items() if not parameter.fitted]
    for name in set(typed) - set(held):
        can = f"You can set {listed(held)}." if held else "These models have no such parameter."
        raise InputError(f"set: {quoted(name)} is not a parameter that a fit holds fixed. {can}")
    return tuple(parse_settings(rules, typed).items())


def run(options: argparse.Namespace) -> Table:
    data, models = data_and_models(options, model_titles())
    scoring = Scoring(**values_of(options, _OF_MSD))
    if options.form and "qre" not in models:
        raise InputError("form: it applies only to the model qre.")
    if options.anchor == "fitted" and options.method == "msd":
        raise InputError("anchor: a replay has none, so it cannot be fitted by msd.")
    with stage(0.0, 0.05):
        studies, notes = studies_of(options, data, models, scoring)
    fits = estimate_all(studies, models, options.method, options.form or "strategic")
    for fitted in fits:
        study, model = fitted.study, fitted.model
        name = quoted(study.treatment) if study.treatment else "The data"
        notes.append(f"{name}, {model}, n = {len(study.groups):,}: {fitted.note.strip()}")
    if has_intervals(fits):
        notes.append("Low and high bound a 95% interval from resampling the n groups.")
    records = (record for fit in fits for record in estimate_records(fit, with_loss=True))
    return Table("Estimates", _COLUMNS, rows_of(records, _COLUMNS), tuple(notes))
