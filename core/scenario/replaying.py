"""A fitted mixture as a simulated population."""

from dataclasses import replace
from math import ceil

import numpy as np

from core.arrays import Floats
from core.fitting.mixture.kinds import Kind, Mixture
from core.fitting.mixture.people import mean_prediction
from core.fitting.study import Study
from core.rules.fixed_play import FixedPlay
from core.rules.registry import RULES
from core.scenario.scenario import Scenario
from core.simulate.matching import home_rows
from core.simulate.mixed_population import Learners
from core.simulate.population import Population, Profile

_A_ROLE = 20  # subjects, so that a share is right to 5%


def why_no_replay(mixture: Mixture) -> str:
    if any(kind.model in RULES for kind in mixture.found):
        return ""
    return "No kind learns from payoffs, so a replay would stand still."


def with_replayed(scenario: Scenario, mixture: Mixture) -> Scenario:
    """Paths, with strangers in the fitted shares. Learners start at the mean first choice."""
    study, seats = mixture.study, scenario.game.seats_a_role
    largest = next(kind for kind in mixture.found if kind.model in RULES)
    subjects = ceil(_A_ROLE / seats)
    others = [
        _learners(mixture, kind, max(round(kind.share * subjects * seats), 1))
        for kind in mixture.found
        if kind is not largest
    ]
    for name, value in largest.settings:
        scenario = scenario.with_setting(name, value)
    firsts = (np.where(group.counted[0], group.choices[0], 0.0) for group in study.groups)
    start = study.experiment.game.shares(np.hstack(list(firsts)).sum(axis=1))
    return replace(
        scenario,
        population=Population(_profile(study, start), subjects=subjects),
        rule=largest.model,
        beside=(),
        interventions=(),
        periods=max(group.periods for group in study.groups),
        view="paths",
    ).with_others(others, spare=1)


def _learners(mixture: Mixture, kind: Kind, count: int) -> Learners:
    study = mixture.study
    if kind.model in RULES:
        return Learners(kind.model, count, tuple(sorted((*study.settings, *kind.settings))))
    start = _profile(study, mean_prediction(mixture, kind))
    return Learners(FixedPlay.name, count, start=start, model=kind.title)


def _profile(study: Study, mean: Floats) -> Profile:
    game = study.experiment.game
    mean = np.where(np.isnan(mean), game.uniform(), mean)
    return tuple(mean[home_rows(game, study.experiment.one_role)].tolist())
