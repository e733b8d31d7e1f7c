"""The kinds of learner as tables, for the command `mixture`, the Kinds view and the report."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from core.data.experiment import is_synthetic
from core.fitting.mixture.kinds import Mixture
from core.fitting.mixture.training import kind_titles
from core.fitting.subjects import Subject
from core.tables.table import Record, Table, rows_of


@dataclass(frozen=True)
class MixtureTable:
    title: str
    columns: tuple[str, ...]  # after the treatment
    records: Callable[[Mixture], Iterator[Record]]
    note: str


def _who(mixture: Mixture, subject: Subject) -> Record:
    return {"group": mixture.study.groups[subject.group].label, "subject": subject.name}


def _probabilities(mixture: Mixture) -> Iterator[Record]:
    for subject, own in zip(mixture.subjects, mixture.probabilities.tolist(), strict=True):
        for kind, probability in zip(mixture.kinds, own, strict=True):
            yield {**_who(mixture, subject), "model": kind.model, "probability": probability}


def _shares(mixture: Mixture) -> Iterator[Record]:
    for kind in mixture.kinds:
        share: Record = {"estimate": kind.share, "low": kind.low, "high": kind.high}
        yield {"model": kind.model, "parameter": "share", **share}
        for e in kind.estimates:
            bounds: Record = {"low": e.low, "high": e.high, "flag": e.flag}
            yield {"model": kind.model, "parameter": e.name, "estimate": e.value, **bounds}


def _sizes(mixture: Mixture) -> Iterator[Record]:
    for size in mixture.sizes:
        is_taken = len(size.models) == len(mixture.found)
        yield {
            "kinds": len(size.models),
            "models": " ".join(size.models),
            "score": size.score,
            "log-likelihood": size.log_likelihood,
            "parameters": size.parameters,
            "bic": size.bic,
            "verdict": "taken" if is_taken else ("behind" if size.is_behind else "level"),
        }


_ESTIMATE = ("model", "parameter", "estimate", "low", "high")
MIXTURE_TABLES = {
    "probabilities": MixtureTable(
        "Each subject's kind",
        ("group", "subject", "model", "probability"),
        _probabilities,
        "The probabilities weigh the sets of models that may be the kinds by BIC. They take the "
        "number of kinds, the shares and the parameters as known.",
    ),
    "shares": MixtureTable(
        "Kinds of learner",
        (*_ESTIMATE, "flag"),
        _shares,
        "The intervals take the number of kinds and their models as known.",
    ),
    "kinds": MixtureTable(
        "The number of kinds",
        ("kinds", "models", "score", "log-likelihood", "parameters", "bic", "verdict"),
        _sizes,
        "The score is minus the log-likelihood of held-out subjects, for each choice. "
        "A lower score or BIC is better.",
    ),
}


def readable_table(mixture: Mixture, name: str, title: str, notes: tuple[str, ...]) -> Table:
    """One of `MIXTURE_TABLES`, with the models' titles in place of their names."""
    declared, titles = MIXTURE_TABLES[name], kind_titles()
    records = list(declared.records(mixture))
    for record in records:
        for key in record.keys() & {"model", "models"}:
            record[key] = ", ".join(titles[model] for model in str(record[key]).split())
    heads = tuple("BIC" if each == "bic" else each.capitalize() for each in declared.columns)
    rows, notes = tuple(rows_of(records, declared.columns)), (*filter(None, notes), declared.note)
    return Table(title, heads, rows, notes, is_synthetic(mixture.study.treatment), digits=4)
