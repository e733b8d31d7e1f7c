"""Readings that are possible, but too often wrong to be taken without asking.

Files that are opened or imported are refused for them. Data inside a scenario was accepted when
it was saved, so it opens, and its notes say what was assumed.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from core.data.experiment import Doubt, Experiment, Group
from core.data.outcomes import passes_all
from core.data.records import Records
from core.data.sheet import NeedsMapping, names_listed
from core.errors import quoted
from core.game.tree import Game
from core.game.values import evaluator


def refuse_doubts(experiment: Experiment, small_counts: bool = False) -> None:
    """`small_counts` says that whole numbers are counts out of 100, however small."""
    for doubt in experiment.doubts:
        if not (small_counts and doubt.about == "small counts"):
            raise NeedsMapping(doubt.question)


def missing_player_doubts(
    records: Records, game: Game, groups: Sequence[Group], all_complete: bool
) -> Iterator[Doubt]:
    """Of one treatment. A player may well have no row, if play never came to them."""
    if records.one_role or all_complete:
        return
    used = np.any([(group.choices > 0).any(axis=(0, 2)) for group in groups], axis=0)
    has_rows = np.logical_or.reduceat(used, game.first_rows)
    possible = (used | ~has_rows[list(game.row_infoset)]).astype(float)
    reached = evaluator(game).outcomes(possible[:, None]) > 0
    for player, owned in enumerate(game.player_infosets):
        if has_rows[list(owned)].any():
            continue
        each_set = np.equal.outer(range(len(game.infosets)), owned)
        if (reached & passes_all(game, each_set)).any():
            name, who = game.player_names[player], f"player {player + 1}"
            who += "" if name.casefold() == who else f", {quoted(name)},"
            several = len(records.treatment.labels) > 1
            where = f" in treatment {quoted(groups[0].treatment)}" if several else ""
            yield Doubt(
                "missing player",
                f"No row is of {who}{where} though play comes to them.",
                f"{names_listed(records.tables)}: {who} never appears{where}, though the others' "
                "choices lead to their move. If the data is of another game, open that game "
                "with it.",
                groups[0].treatment,
            )
