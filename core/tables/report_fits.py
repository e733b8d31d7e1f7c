"""The parts of a report that are of fitted models: rankings, estimates and kinds of learner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.data.experiment import Experiment
from core.errors import InputError
from core.fitting.estimates import Fitted
from core.fitting.exact import estimate
from core.fitting.mixture.kinds import Mixture
from core.fitting.models import RIVALS, ranked_titles
from core.fitting.ranking import Ranking, rank_models
from core.fitting.study import Study
from core.jobs import last, stage
from core.tables.fits import estimates_table, ranking_table
from core.tables.mixture import MIXTURE_TABLES, readable_table
from core.tables.report_commands import Commands
from core.tables.report_parts import Part, left_out

_LEADING = 3  # models whose estimates are given


@dataclass(frozen=True)
class Finished:
    """What the window has worked out already, the oldest first. Some may be of other data."""

    rankings: Sequence[Ranking] = ()
    estimates: Sequence[Fitted] = ()
    mixtures: Sequence[Mixture] = ()


def fitted_parts(study: Study, finished: Finished, commands: Commands) -> list[Part]:
    """Of one treatment."""
    with stage(0.0, 0.75):
        parts = [ranked := _ranking("Ranking out of sample", study, finished, commands)]
    if isinstance(ranked.figure, Ranking):
        with stage(0.75, 1.0):
            parts.append(_estimates(ranked.figure, commands))
    own = (m for m in finished.mixtures if m.study.experiment is study.experiment)
    newest = {m.study.level: m for m in own if m.study.treatment == study.treatment}
    return parts + [part for mixture in newest.values() for part in _kinds(mixture, commands)]


def pooled_parts(data: Experiment, finished: Finished, commands: Commands) -> list[Part]:
    def is_wanted(study: Study) -> bool:
        return study.pooled == data.treatments and study.experiment is data

    studies = {r.study.level: r.study for r in finished.rankings if is_wanted(r.study)}
    title = "Ranking by held-out treatments"
    with stage(1.0, 1.0):
        parts = [_ranking(_titled(title, s), s, finished, commands) for s in studies.values()]
    fits = {(f.study.level, f.model, f.method): f for f in finished.estimates if is_wanted(f.study)}
    for fit in (fit for fit in fits.values() if fit.estimates):
        table, title = estimates_table([fit]), f"Pooled estimates of {ranked_titles()[fit.model]}"
        command = commands.of_study("fit", fit.study, [fit.model], "--method", fit.method)
        parts.append(Part(_titled(title, fit.study), table.synthetic, None, table, (), command))
    return parts


def _titled(title: str, study: Study) -> str:
    return f"{title}, {': '.join(study.level)}" if study.level else title


def _ranking(title: str, study: Study, finished: Finished, commands: Commands) -> Part:
    known = (each for each in finished.rankings if each.study == study and not each.kinds)
    try:
        ranking = next(known, None) or last(rank_models(study))
    except InputError as error:
        return left_out(title, error)
    table, command = ranking_table(ranking), commands.of_study("rank", study, ())
    return Part(title, table.synthetic, ranking, table, command=command)


def _kinds(mixture: Mixture, commands: Commands) -> Iterator[Part]:
    study, models = mixture.study, [kind.model for kind in mixture.kinds]
    count = ("--kinds", str(mixture.count)) if mixture.count else ()
    for name, notes in (("shares", (mixture.summary, *mixture.notes)), ("kinds", ())):
        table = readable_table(mixture, name, _titled(MIXTURE_TABLES[name].title, study), notes)
        command = commands.of_study("mixture", study, models, "--table", name, *count)
        yield Part(table.title, table.synthetic, table=table, command=command)


def _estimates(ranking: Ranking, commands: Commands) -> Part:
    fits: list[Fitted] = []
    problems = []
    for scored in (scored for scored in ranking.scored if scored.model not in RIVALS):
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
