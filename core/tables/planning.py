"""How often a planned design tells two rules apart."""

from core.fitting.planning import Power, share_interval
from core.rules.registry import RULES
from core.tables.table import Table


def power_table(power: Power) -> Table:
    def share(count: int, studies: int, known: bool = True) -> str:
        if not (studies and known):
            return "–"
        low, high = share_interval(count, studies)
        return f"{count / studies:.0%} ({100 * low:.0f}–{100 * high:.0f})"

    rows = tuple(
        (
            RULES[t.rule].title,
            f"{t.studies:,}",
            share(t.first, t.studies),
            share(t.clearly, t.studies, power.can_be_clear),
            share(t.misled, t.studies, power.can_be_clear),
        )
        for t in power.tallies
    )
    note = (
        "Shares of the studies, with 95% intervals. In each, both rules are fitted afresh and "
        "scored on held-out groups. A lead is clear if its interval over resampled groups "
        "leaves out zero."
    )
    columns = ("True rule", "Studies", "Came first", "Clearly first", "Clearly beaten")
    return Table("Telling two rules apart", columns, rows, (note,), synthetic=True)
