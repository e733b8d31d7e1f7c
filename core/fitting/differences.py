"""Whether treatments differ in a model's parameters: a permutation test over independent groups.

The statistic is how much loss is saved if each treatment has parameters of its own. Groups are
dealt anew among the treatments, and each keeps the game that it played.
"""

from collections import Counter
from math import factorial, nan, prod

import numpy as np

from core.arrays import Floats, Ints
from core.fitting.search import Search
from core.fitting.study import Study
from core.jobs import checkpoint

PERMUTATIONS = 1999
_SUBSETS, _SAME, _LEVEL = 6, 1e-9, 0.05


def difference_test(study: Study, search: Search) -> tuple[float, str]:
    """The p-value, or NaN, and a note. `search` has made the pooled fit."""
    order = study.dealing_order(search.loss.sizes)
    names, labels = np.unique([study.groups[at].treatment for at in order], return_inverse=True)
    sizes = np.bincount(labels).tolist()
    deals = factorial(len(order)) // prod(map(factorial, [*sizes, *Counter(sizes).values()]))
    if deals == 1:
        return nan, "A test of whether the treatments differ needs several groups in one of them."
    random = np.random.default_rng([study.seed, 2])
    # Every deal picks from the same points. To seek some for the true deal would favour it.
    weights = np.zeros((_SUBSETS, len(study.groups)))
    for own in weights:
        own[random.choice(order, round(len(order) / len(names)), replace=False)] = 1
    search.minimise(weights, 1)
    losses = search.seen[1][order]
    least = _apart(losses, labels) + _SAME * search.loss.sizes.sum()
    as_good = sum(_apart(losses, random.permutation(labels)) <= least for _ in range(PERMUTATIONS))
    p = (as_good + 1) / (PERMUTATIONS + 1)
    verdict = "differ" if p <= _LEVEL else "are not shown to differ"
    note = (
        f"The {len(names)} treatments {verdict} in these parameters: p = {p:.3g}, from dealing "
        f"the {len(order):,} groups anew."
    )
    if deals < 1 / _LEVEL:
        note += f" With so few groups, p cannot fall below about {1 / deals:.2g}."
    return p, note


def _apart(losses: Floats, labels: Ints) -> float:
    """The loss if each treatment has its best point. `losses` is (groups, points)."""
    checkpoint()
    return float((np.equal.outer(range(labels.max() + 1), labels) @ losses).min(axis=1).sum())
