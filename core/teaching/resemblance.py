"""Which rule a person resembled, in a sentence that claims no more than their choices show."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.data.experiment import Experiment
from core.errors import listed
from core.fitting.mixture.own_fits import OwnFit, own_fits
from core.fitting.study import Study
from core.rules.registry import PAPER_RULES, RULES

LEAST_CHOICES = 6
TOO_LITTLE = (
    "You played too little to tell which learning rule you resembled. "
    f"That takes at least {LEAST_CHOICES} periods."
)
_NO_MATCHES = "No learning rule can be run on this play, so it cannot tell which you resembled."
_RIVALS = {
    "habit": "keeping to your earlier choices",
    "uniform": "an even guess",
    "mean": "the average play in your role",
}
_MOST_CELLS = 500_000  # in a round of a search, since a whole class waits for it
_LUCK = 0.025  # how often one lead may pass for clear by chance
_LEAST_LEAD = 1e-4  # a period. Less is what rounding to whole plays can make.


def resemblances(experiment: Experiment, also: str | None = None) -> dict[str, str]:
    """By subject, for everyone with a counted choice. It tries the paper's rules, and `also`.

    A lead is clear if a paired t test over that person's periods says so.
    """
    rules = list(dict.fromkeys([*PAPER_RULES, also or PAPER_RULES[0]]))
    sentences = {
        group.subjects[experiment.game.row_player[row]][slot]: (
            _NO_MATCHES if group.seats is None else TOO_LITTLE
        )
        for group in experiment.select(None)
        for row, slot in np.argwhere(group.counted.any(axis=0)).tolist()
    }
    groups = tuple(g for g in experiment.groups if g.seats is not None and g.counted.any())
    matched = replace(experiment, groups=groups)
    for treatment in dict.fromkeys(group.treatment for group in groups):
        sentences |= _sentences(Study(matched, treatment), rules)
    return sentences


def _sentences(study: Study, rules: Sequence[str]) -> dict[str, str]:
    fitted = own_fits(study, [*rules, *_RIVALS], _MOST_CELLS)
    return {who.name: _sentence(rules, fits) for who, fits in fitted.items()}


def _sentence(rules: Sequence[str], fits: Sequence[OwnFit]) -> str:
    """From one person's fits of the rules, and then of the rivals."""
    errors = -np.array([fit.by_period for fit in fits])
    if errors.shape[1] + 1 < LEAST_CHOICES:
        return TOO_LITTLE
    order = np.argsort(errors[: len(rules)].sum(axis=1), kind="stable")
    fitted = np.array([len(fit.estimates) for fit in fits])
    is_behind = _is_clear(errors - errors[order[0]], (fitted[order[0]] - fitted).clip(1))
    if not is_behind[len(rules) :].all():
        rival = list(_RIVALS.values())[errors[len(rules) :].sum(axis=1).round(9).argmin()]
        return (
            f"No learning rule predicted your choices clearly better than {rival} did, "
            "so this play cannot tell which rule you resembled."
        )
    level = [RULES[rules[at]].title for at in order if not is_behind[at]]
    if len(level) > 1:
        return f"You resembled the rules {listed(level)}. This play cannot tell them apart."
    return f"Of {len(rules)} learning rules, you most resembled {level[0]}."


def _is_clear(leads: Floats, extra: Ints) -> Bools:
    """For each row of leads, one a period, and the leader's number of `extra` fitted settings.

    Those were chosen to suit these very periods, so t must pass Scheffé's bound.
    """
    from scipy.special import fdtri

    count = leads.shape[1]
    bound = np.sqrt(extra * fdtri(extra, count - 1, 1 - 2 * _LUCK))
    noise = bound * leads.std(axis=1, ddof=1) / np.sqrt(count)
    return np.asarray(leads.mean(axis=1) > noise + _LEAST_LEAD)
