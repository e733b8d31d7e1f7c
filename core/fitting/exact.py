"""The estimate of any model. The paper's own two have exact methods, which need no search."""

from math import inf, isnan, nan

import numpy as np

from core.analysis.observed import counts_of
from core.errors import InputError
from core.fitting.estimates import AT_BOUND, NOT_PINNED, Estimate, Fitted, fit_model
from core.fitting.level_fit import fit_levels
from core.fitting.qre_fit import fit_lambda
from core.fitting.study import Method, Study
from core.solve.qre import Form, trace_branch


def estimate(
    study: Study, model: str, method: Method | None = None, form: Form = "strategic"
) -> Fitted:
    """Without a method: least squares for levels, as in the paper, and otherwise likelihood."""
    method = method or ("msd" if model == "levels" else "likelihood")
    game, counts = study.experiment.game, np.array(list(map(counts_of, study.groups)))
    if (model, method) == ("qre", "likelihood") and study.groups:
        branch = trace_branch(game, form)
        fit = fit_lambda(branch, counts, study.seed)
        flag = NOT_PINNED if isnan(fit.estimate) else (AT_BOUND if fit.estimate in (0, inf) else "")
        found = [Estimate("lambda", fit.estimate, fit.low, fit.high, flag)]
        loss = -fit.log_likelihood / counts.sum()
        note, choices = (
            f"{form.capitalize()} form, with first choices. {fit.note}",
            round(counts.sum()),
        )
    elif (model, method) == ("levels", "msd") and study.groups:
        mix = fit_levels(game, counts, study.seed)
        found, loss, choices, note = [], nan, 0, f"Least squares. {mix.note}"
        for level, (weight, *ends) in enumerate(
            np.array([mix.weights, mix.low, mix.high]).T.tolist()
        ):
            flag = (
                (AT_BOUND if not 1e-9 < weight < 1 - 1e-9 else "") if mix.identified else NOT_PINNED
            )
            found.append(Estimate(f"level-{level}", weight, ends[0], ends[1], flag))
    elif model == "qre" and form != "strategic":
        raise InputError("form: the agent form is fitted by likelihood only.")
    else:
        return fit_model(study, model, method)
    note = " ".join([note.strip(), *(e.caveat for e in found if e.caveat)])
    return Fitted(study, model, method, tuple(found), loss, (), note, choices)
