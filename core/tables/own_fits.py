"""Each model fitted to each subject alone, for the command `mixture` and the Kinds view."""

from collections.abc import Iterator, Sequence

from core.data.experiment import is_synthetic
from core.errors import InputError
from core.fitting.mixture.own_fits import own_fits
from core.fitting.mixture.training import kind_titles
from core.fitting.study import Study
from core.tables.fits import study_context
from core.tables.table import Record, Table, rows_of

TITLE = "Each subject's own estimates"
COLUMNS = "group", "subject", "model", "parameter", "estimate", "low", "high"
NOTE = (
    "Each model is fitted to each subject alone. Low and high bound the values within 1.92 of the "
    "subject's best log-likelihood."
)


def own_records(study: Study, models: Sequence[str]) -> Iterator[Record]:
    if not (fitted := own_fits(study, models)):
        raise InputError("Nobody has a second choice, and a first one cannot be predicted.")
    for who, fits in fitted.items():
        for model, fit in zip(models, fits, strict=True):
            whose: Record = {"group": study.groups[who.group].label, "subject": who.name}
            whose["model"] = model
            for e in fit.estimates:
                bounds: Record = {"low": e.low, "high": e.high}
                yield {**whose, "parameter": e.name, "estimate": e.value, **bounds}
            yield {**whose, "parameter": "log-likelihood", "estimate": fit.log_likelihood}


def own_table(study: Study, models: Sequence[str]) -> Table:
    """With the models' titles, and a line above each subject."""
    titles = kind_titles()
    records = ({**own, "model": titles[str(own["model"])]} for own in own_records(study, models))
    rows = tuple(rows_of(records, COLUMNS))
    breaks = frozenset(at for at, own in enumerate(rows) if at and own[:2] != rows[at - 1][:2])
    heads, synthetic = tuple(map(str.capitalize, COLUMNS)), is_synthetic(study.treatment)
    return Table(
        TITLE, heads, rows, (NOTE,), synthetic, breaks=breaks, context=study_context(study)
    )
