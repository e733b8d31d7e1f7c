"""A branch of quantal response equilibria."""

from collections.abc import Iterator, Sequence
from math import inf

from core.analysis.marks import Mark
from core.arrays import Floats
from core.solve.qre import Branch
from core.tables.profiles import ACTION, keys_of, profile_table, set_records
from core.tables.table import Record, Table, marked


def branch_table(branch: Branch, lam: float | None) -> Table:
    """The point at `lam`, or without it the whole branch."""
    notes = []
    if lam is None:
        points = list(zip(branch.lambdas.tolist(), branch.profiles.T, strict=True))
        if branch.folds:
            notes.append("The branch folds, so lambda falls along a part of it.")
        notes.append(branch.ended)
    else:
        points = [(lam, branch.at(lam))]
        if (count := len(branch.crossings(lam))) > 1:
            notes.append(f"The branch passes this lambda {count} times. This is the first.")
        if lam > branch.lambdas.max():
            notes.append(f"This is the limit. {branch.ended}")
    return profile_table(branch.game, "lambda", points, notes)


def branch_numbers(
    branch: Branch,
    rows: Sequence[int],
    end: float,
    chosen: tuple[float, Floats | None],
    sets: Sequence[Mark],
    estimates: Sequence[tuple[str, float, float, float, bool]],
) -> Table:
    """An estimate is its label, lambda, the ends of its interval, and whether it is synthetic."""
    keys = keys_of(branch.game, rows)

    def records() -> Iterator[Record]:
        lambdas, profiles = branch.up_to(end)
        along = (("branch", lam, profiles[:, at]) for at, lam in enumerate(lambdas))
        for series, lam, profile in (*along, ("limit", inf, branch.limit), ("chosen", *chosen)):
            if profile is not None:
                point: Record = {"series": series, "form": branch.form, "lambda": lam}
                yield from ({**point, **k, "probability": profile[row]} for row, k in keys.items())
        yield from set_records(sets, keys)
        for label, lam, low, high, synthetic in estimates:
            flag: Record = {"series": f"estimate {label}", "form": branch.form, "lambda": lam}
            yield {**flag, "low": low, "high": high, **marked(synthetic)}

    columns = ("series", "form", "lambda", *ACTION, "probability", "low", "high")
    return Table.of_records(columns, records(), any(estimate[-1] for estimate in estimates))
