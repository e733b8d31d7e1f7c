"""The parts of a report that are of fitted models: rankings, estimates and kinds of learner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.analysis.observed import Level
from core.errors import InputError
from core.fitting.estimates import Fitted
from core.fitting.exact import estimate
from core.fitting.mixture.kinds import Mixture, find_kinds
from core.fitting.mixture.training import usually_anchored
from core.fitting.models import MIXTURE, RIVALS, ranked_titles
from core.fitting.ranking import Ranking, rank_models
from core.fitting.study import Method, Study
from core.jobs import last, stage, tracked
from core.scenario.requests import study_of
from core.scenario.scenario import Scenario
from core.scenario.view_settings import KindsSettings
from core.tables.fits import estimates_table, ranking_table
from core.tables.mixture import MIXTURE_TABLES, readable_table
from core.tables.report_commands import Commands
from core.tables.report_parts import Part, left_out

_LEADING = 3  # models whose estimates are given


@dataclass(frozen=True)
class Finished:
    """What the window has worked out already. Some may be of other data, or other settings.

    It says which kinds and pooled fits the user wants. Outdated ones are worked out again.
    """

    rankings: Sequence[Ranking] = ()
    estimates: Sequence[Fitted] = ()
    mixtures: Sequence[Mixture] = ()


def fitted_parts(scenario: Scenario, finished: Finished, commands: Commands) -> list[Part]:
    """Of the treatment that is picked."""
    study, title = _study(scenario, None), "Ranking out of sample"
    with stage(0.0, 0.7):
        parts = [ranked := _ranking(title, scenario, study, finished, commands)]
    if isinstance(ranked.figure, Ranking):
        with stage(0.7, 0.9):
            parts.append(_estimates(ranked.figure, commands))
    own = (m.study for m in finished.mixtures if m.study.experiment is study.experiment)
    with stage(0.9, 1.0):
        for level in tracked(dict.fromkeys(s.level for s in own if s.treatment == study.treatment)):
            parts += _kinds(_study(scenario, level), scenario.kinds, finished, commands)
    return parts


def pooled_parts(scenario: Scenario, finished: Finished, commands: Commands) -> list[Part]:
    data, parts = scenario.experiment, []
    assert data is not None

    def is_wanted(study: Study) -> bool:
        return study.pooled == data.treatments and study.experiment is data

    ranked = dict.fromkeys(r.study.level for r in finished.rankings if is_wanted(r.study))
    fits = (fit for fit in finished.estimates if is_wanted(fit.study) and fit.estimates)
    with stage(1.0, 1.0):
        for level in ranked:
            study = _study(scenario, level).pooling(data, data.treatments)
            title = _titled("Ranking by held-out treatments", study)
            parts.append(_ranking(title, scenario, study, finished, commands))
        for level, model, how in dict.fromkeys((f.study.level, f.model, f.method) for f in fits):
            study = _study(scenario, level, how).pooling(data, data.treatments)
            parts.append(_pooled_estimates(study, model, how, finished, commands))
    return parts


def _study(scenario: Scenario, level: Level, method: Method = "likelihood") -> Study:
    study = study_of(scenario.with_selection(level=level), method)
    assert study is not None
    return study


def _titled(title: str, study: Study) -> str:
    return f"{title}, {': '.join(study.level)}" if study.level else title


def _ranking(
    title: str, scenario: Scenario, study: Study, finished: Finished, commands: Commands
) -> Part:
    kinds = scenario.kinds.models if scenario.fit.mixture else ()
    known = (each for each in finished.rankings if (each.study, each.kinds) == (study, kinds))
    try:
        ranking = next(known, None) or last(rank_models(study, kinds=kinds))
    except InputError as error:
        return left_out(title, error)
    mixture = ("--mixture", *kinds) if kinds else ()
    table, command = ranking_table(ranking), commands.of_study("rank", study, (), *mixture)
    return Part(title, table.synthetic, ranking, table, command=command)


def _pooled_estimates(
    study: Study, model: str, method: Method, finished: Finished, commands: Commands
) -> Part:
    title = _titled(f"Pooled estimates of {ranked_titles()[model]}", study)
    known = (
        f for f in finished.estimates if (f.study, f.model, f.method) == (study, model, method)
    )
    try:
        table = estimates_table([next(known, None) or estimate(study, model, method)])
    except InputError as error:
        return left_out(title, error)
    command = commands.of_study("fit", study, [model], "--method", method)
    return Part(title, table.synthetic, None, table, (), command)


def _kinds(
    study: Study, settings: KindsSettings, finished: Finished, commands: Commands
) -> Iterator[Part]:
    models, wanted = settings.models, (usually_anchored(study), settings.models, settings.count)
    known = (m for m in finished.mixtures if (m.study, m.models, m.count) == wanted)
    try:
        mixture = next(known, None) or find_kinds(study, models, settings.count)
    except InputError as error:
        yield left_out(_titled(MIXTURE_TABLES["shares"].title, study), error)
        return
    count = ("--kinds", str(mixture.count)) if mixture.count else ()
    for name, notes in (("shares", (mixture.summary, *mixture.notes)), ("kinds", ())):
        table = readable_table(mixture, name, _titled(MIXTURE_TABLES[name].title, study), notes)
        command = commands.of_study("mixture", study, models, "--table", name, *count)
        yield Part(table.title, table.synthetic, table=table, command=command)


def _estimates(ranking: Ranking, commands: Commands) -> Part:
    fits: list[Fitted] = []
    problems = []
    for scored in (scored for scored in ranking.scored if scored.model not in (*RIVALS, MIXTURE)):
        try:
            with stage(len(fits) / _LEADING, (len(fits) + 1) / _LEADING):
                fit = estimate(ranking.study, scored.model, "likelihood")
        except InputError as error:
            problems.append(f"{scored.title} is left out. {error}")
            continue
        if fit.estimates:
            fits.append(fit)
        if len(fits) == _LEADING:
            break
    title, study = "Estimates of the leading models", ranking.study
    if not fits:
        return Part(title, why_not=" ".join(problems) or "None has a parameter.")
    models = [fit.model for fit in fits]
    method = ("--method", "likelihood") if "levels" in models else ()
    command = commands.of_study("fit", study, models, *method)
    table = estimates_table(fits)
    return Part(title, table.synthetic, None, table, tuple(problems), command)
