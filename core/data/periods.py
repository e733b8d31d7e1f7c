"""Periods are counted from 1 in each group, whatever numbers the file gives them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Ints
from core.data.columns import count_within, first_rows, ranks
from core.errors import quoted

if TYPE_CHECKING:  # the window starts without the readers
    from core.data.records import Records

RENUMBERED = "Periods are counted from 1 in each group, without gaps"


def period_notes(records: "Records", groups: Ints) -> Iterator[str]:
    """Says so where the two differ. `groups` has each row's group, counted from 0."""
    rows = first_rows(ranks(groups, ranks(records.period)))
    group, period = groups[rows], records.period[rows]
    differs = period != count_within(group) + 1
    if not differs.any():
        return
    at = int(np.argmax(differs))
    own, where = period[group == group[at]], ""
    if not np.array_equal(period, np.tile(own, group[-1] + 1)):
        row, several = int(rows[at]), len(records.treatment.labels) > 1
        treatment = f" of treatment {quoted(records.treatment[row])}" if several else ""
        where = f"in group {quoted(records.group[row])}{treatment}, for one, "
    first, last, count = int(own[0]), int(own[-1]), len(own)
    if count == 1:
        change = f"period {first} is shown as 1"
    elif last - first + 1 == count:
        change = f"periods {first} to {last} are shown as 1 to {count}"
    else:
        change = f"{count} periods from {first} to {last} are shown as 1 to {count}"
    yield f"{RENUMBERED}: {where}the file's {change}."
