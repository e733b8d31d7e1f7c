"""Readings that are possible, but too often wrong to be taken without asking.

Files that are opened or imported are refused for them. Data inside a scenario was accepted when
it was saved, so it opens, and its notes say what was assumed.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from core.data.columns import ranks
from core.data.experiment import Doubt, Experiment, Group
from core.data.labels import spelling
from core.data.outcomes import passes_all
from core.data.records import Records
from core.data.table import NeedsMapping
from core.errors import InputError, listed, quoted
from core.game.tree import Game
from core.game.values import evaluator


def refuse_doubts(experiment: Experiment, small_counts: bool = False) -> None:
    """`small_counts` says that whole numbers are counts out of 100, however small."""
    for doubt in experiment.doubts:
        if not (small_counts and doubt.about == "small counts"):
            can_be_mapped = doubt.about in ("small counts", "missing player")
            raise (NeedsMapping if can_be_mapped else InputError)(doubt.question)


def letter_case_doubts(records: Records) -> Iterator[Doubt]:
    """Hl and hL may be two treatments. If one group has both, it is only a slip of typing."""
    visits = ranks(records.group.codes, records.subject.codes)
    for title, merged, members, own in (
        ("treatment", records.treatment, records.group.codes, "groups"),
        ("group", records.group, visits, "subjects"),
    ):
        typed = _as_typed(records, title)
        by_label: dict[int, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        keys = ranks(merged.codes, typed[1], members)
        for row in np.unique(keys, return_index=True)[1].tolist():
            by_label[merged.codes[row]][typed[0][typed[1][row]]].add(members[row])
        for owned in by_label.values():
            if len(owned) > 1 and len(set().union(*owned.values())) == sum(
                map(len, owned.values())
            ):
                names = listed([quoted(name) for name in sorted(owned)])
                yield Doubt(
                    "letter case",
                    f"The {title}s {names} are read as one.",
                    f"{_files(records)}: the {title}s {names} differ only in letter case, and "
                    f"each has {own} of its own. Are they one {title}? Then spell them alike. "
                    "If not, give them names that differ by more.",
                )


def _as_typed(records: Records, title: str) -> tuple[list[str], np.ndarray]:
    labels: dict[str, int] = {}
    codes = []
    for table in records.tables:
        column = table.columns.get(title)
        texts = [spelling(label, keep_case=True) for label in column.labels] if column else [""]
        known = np.array([labels.setdefault(text, len(labels)) for text in texts])
        codes.append(known[column.codes] if column else np.repeat(known, len(table.lines)))
    return list(labels), np.concatenate(codes)


def missing_player_doubts(
    records: Records, game: Game, groups: Sequence[Group], all_complete: bool
) -> Iterator[Doubt]:
    """Of one treatment. A player may well have no row, if play never came to them."""
    if records.one_role or all_complete:
        return
    used = np.any([(group.choices > 0).any(axis=(0, 2)) for group in groups], axis=0)
    has_rows = np.logical_or.reduceat(used, [rows.start for rows in game.rows])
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
                f"{_files(records)}: {who} never appears{where}, though the others' choices lead "
                "to their move. If the data is of another game, open that game with it.",
                groups[0].treatment,
            )


def _files(records: Records) -> str:
    return listed([table.name for table in records.tables], most=3)
