"""Does `mixture` find the kinds that made the data, and how fast?

python -m benchmarks.kinds recovery|subjects|speed
"""

import multiprocessing
import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from importlib import import_module
from time import process_time

import numpy as np

from benchmarks.targets import holds
from core.arrays import Floats
from core.data.generate import KIND, Design, generate
from core.fitting.exact import estimate
from core.fitting.mixture.kinds import Mixture, find_kinds
from core.fitting.mixture.own_fits import own_fits
from core.fitting.study import Study
from core.game.library import load_game
from core.jobs import use_one_blas_thread
from core.rules.registry import RULES

SEEDS = range(10)
EVEN = Design("impulse-response", others=(("reinforcement", 0.5),))
THREE = Design("impulse-response", others=(("reinforcement", 1 / 3), ("replicator", 1 / 3)))
_BINS = (0.7, 0.9, 0.99)  # of the probability of a subject's likeliest kind


def study_of(design: Design, seed: int) -> Study:
    data = generate(load_game(), design, seed)
    return Study(data, data.treatments[0], seed=seed)


def placings(mixture: Mixture) -> tuple[Floats, Floats]:
    """For each subject, the probability of their likeliest kind, and 1 if it is their true one."""
    study, is_right = mixture.study, []
    for subject, own in zip(mixture.subjects, mixture.probabilities, strict=True):
        ((player, slot),) = subject.seats
        infoset = study.experiment.game.player_infosets[player][0]
        truth = study.experiment.factors[KIND][study.groups[subject.group].rows[0, infoset, slot]]
        is_right.append(float(mixture.kinds[own.argmax()].model == truth))
    return mixture.probabilities.max(axis=1), np.array(is_right)


def _placed(title: str, design: Design, least_right: float) -> bool:
    found = [find_kinds(study_of(design, seed)) for seed in SEEDS]
    by_seed = np.array([placings(mixture) for mixture in found])
    claimed, right = by_seed[:, 0].ravel(), by_seed[:, 1].ravel()
    shares = [kind for mixture in found for kind in mixture.kinds if kind.model == design.rule]
    print(f"{title}: {right.mean():.1%} placed rightly")
    print(f"  numbers of kinds: {[len(mixture.found) for mixture in found]}")
    print(f"  intervals that hold the true share: {sum(k.low <= 0.5 <= k.high for k in shares)}")
    bins, gap = np.digitize(claimed, _BINS), 0.0
    for own in (bins == at for at in np.unique(bins)):
        print(f"  {own.sum():5} given {claimed[own].mean():.3f}, right {right[own].mean():.3f}")
        gap += abs((claimed - right)[own].sum()) / len(right)
    is_met = holds("calibration error, in %", 100 * gap, most=3)
    worst = 100 * by_seed[:, 1].mean(axis=1).min()
    if least_right:
        is_met &= holds("placed rightly with the worst seed, in %", worst, least=least_right)
    return is_met


def _one_kind(rule: str) -> bool:
    found = [find_kinds(study_of(Design(rule), seed)) for seed in SEEDS]
    right = sum([kind.model for kind in mixture.found] == [rule] for mixture in found)
    by_bic = sum(min(one.sizes, key=lambda size: size.bic).models == (rule,) for one in found)
    print(f"Only {rule}: BIC gives it alone with {by_bic} seeds")
    return holds("seeds that give it alone", right, least=len(SEEDS))


def recovery() -> bool:
    met = [
        _placed("50 periods", EVEN, 90),
        _one_kind("impulse-response"),
        _one_kind("reinforcement"),
        _placed("20 periods", replace(EVEN, periods=20), 0),
        _placed("One action a period", replace(EVEN, plays=1), 0),
    ]
    return all(met)


def subjects() -> bool:
    """Each rule's first parameter, at its default, in each subject's own fit. It has no target."""
    for rule in THREE.shares:
        first, own = RULES[rule].parameters[0], []
        for seed in SEEDS:
            fits = own_fits(study_of(Design(rule), seed), [rule])
            own += [fit.estimates[0] for (fit,) in fits.values()]
        quartiles = np.quantile([e.value for e in own], (0.25, 0.5, 0.75)).round(4).tolist()
        covered = np.mean([e.low <= first.default <= e.high for e in own])
        print(f"{rule}, {first.name} {first.default:g}: {quartiles}, {covered:.1%} covered")
    return True


def _alone(study: Study) -> object:
    return [estimate(study, rule) for rule in THREE.shares]


def _mixed(study: Study) -> object:
    return find_kinds(study, list(THREE.shares))


def _cost(work: Callable[[Study], object], study: Study) -> tuple[float, float]:
    """Processor seconds, and the megabytes by which the peak grew."""
    import_module("scipy.optimize")
    peak, began = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, process_time()
    work(study)
    return process_time() - began, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak) / 1e3


def _in_a_process(work: Callable[[Study], object], design: Design) -> tuple[float, float]:
    """A new one has a peak of its own, and hands no work to others."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        seconds, memory = pool.submit(_cost, work, study_of(design, 0)).result()
    print(f"{work.__name__[1:]}, {design.groups} groups: {seconds:.1f} s, {memory:.0f} MB")
    return seconds, memory


def speed() -> bool:
    use_one_blas_thread()
    alone, _ = _in_a_process(_alone, THREE)
    seconds, memory = _in_a_process(_mixed, THREE)
    more_seconds, more_memory = _in_a_process(_mixed, replace(THREE, groups=10 * THREE.groups))
    met = [
        holds("times the three fits", seconds / alone, most=5),
        holds("ten times the subjects: times the time", more_seconds / seconds, most=12),
        holds("ten times the subjects: times the memory", more_memory / memory, most=12),
    ]
    return all(met)


if __name__ == "__main__":
    parts = {"recovery": recovery, "subjects": subjects, "speed": speed}
    if len(sys.argv) != 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    sys.exit(int(not parts[sys.argv[1]]()))
