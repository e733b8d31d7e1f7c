"""Subjects who move between groups: z-Tree and oTree call a match a group.

Read as it stands, each such subject would be another person in each group that they passed.
"""

import re
import shlex
from collections.abc import Iterator, Sequence

import numpy as np

from core.arrays import Bools, Ints
from core.data.columns import count_of, first_rows, ranks, whole_column
from core.data.experiment import Doubt
from core.data.labels import number
from core.data.records import Records
from core.data.sheet import letters_of
from core.errors import quoted

_ID = "(id|nr|no|num|number|code)?"
_SESSIONS = (f"(id)?sess(ion)?{_ID}|date", f"(match(ing)?group|ugroup|section|cohort|silo){_ID}")
_SUPERGAME = f"(supergame|block|sequence|part|game){_ID}"
_MISTYPED = 0.1  # the share of labels that may be in two groups at once, and still name one person
_TAKING_PART = 0.75  # the least share of the subjects that play a supergame
_MANY_ENTRIES = 20  # too many for returns from an absence to look like moves by chance


def rematching_doubts(records: Records) -> Iterator[Doubt]:
    if len(records.group.labels) == 1:
        return
    sessions = [title for pattern in _SESSIONS for title in _titled(records, pattern)[:1]]
    if records.tables[1:]:
        sessions.insert(0, "file")
    place = ranks(records.treatment.codes, *(records.factors[title].codes for title in sessions))
    person = ranks(place, records.subject.codes)
    if count_of(person, records.group.codes) == count_of(person):
        return
    period = ranks(records.period)
    titled = {title: records.factors[title] for title in _titled(records, _SUPERGAME)}
    outer = {
        title: own.codes for title, own in titled.items() if None not in map(number, own.labels)
    }
    if _holds_lasting_groups(records.match.codes, records.group.codes, person, period):
        outer["match"] = records.match.codes
    clocks = {"": period} | {
        title: ranks(codes, period)
        for title, codes in outer.items()
        if _is_supergame(codes, place, person, period)
    }
    for supergame, time in clocks.items():
        before, after = _moves(place, person, records.group.codes, time)
        if len(np.unique(person[after])) > 1:  # a single one is likelier a slip of typing
            at = int(np.argmin(after))
            mend = _mend(records, after, sessions, supergame)
            yield _doubt(records, int(before[at]), int(after[at]), mend)
            return
    if len(entries := _entries_in_pooled_sessions(place, person, records.group.codes, period)):
        yield _pooled_doubt(records, int(entries.min()))


def _titled(records: Records, pattern: str) -> list[str]:
    return [
        title
        for title, column in records.factors.items()
        if re.fullmatch(pattern, letters_of(title)) and all(column.labels)
    ]


def _varies(keys: Ints, values: Ints) -> Bools:
    """For each row, whether the rows of its key have several values."""
    differs = values != values[first_rows(keys)][keys]
    return np.asarray(np.bincount(keys, differs)[keys] > 0)


def _least(keys: Ints, values: Ints) -> Ints:
    """For each key."""
    least = np.full(keys.max() + 1, values.max())
    np.minimum.at(least, keys, values)
    return least


def _holds_lasting_groups(match: Ints, group: Ints, person: Ints, period: Ints) -> bool:
    """As where a supergame is called a match. Its subjects keep their group over its periods."""
    if not match.any() or _varies(stay := ranks(person, match), group).any():
        return False
    return bool((_varies(stay, period) & _varies(ranks(match, period), group)).mean() > 0.5)


def _is_supergame(codes: Ints, place: Ints, person: Ints, period: Ints) -> bool:
    """Whether the periods start again in each, and most subjects play in each."""
    if not codes.any() or not _varies(ranks(person, period), codes).any():
        return False
    each = np.bincount(place[first_rows(ranks(place, codes))])
    people = np.bincount(place[first_rows(person)])
    return bool(count_of(person, codes) >= _TAKING_PART * (each @ people))


def _moves(place: Ints, person: Ints, group: Ints, time: Ints) -> tuple[Ints, Ints]:
    """The rows before and after each change of group, where a label is one person."""
    turn = ranks(person, time)
    # Where labels are in several groups at once, each group numbers its own subjects.
    shared = np.bincount(person, _varies(turn, group)) > 0
    home = place[first_rows(person)]
    is_one = ~shared & (np.bincount(home, shared) <= _MISTYPED * np.bincount(home))[home]
    rows = first_rows(turn)
    rows = rows[is_one[person[rows]]]
    follows = person[rows[1:]] == person[rows[:-1]]
    before, after = rows[:-1][follows], rows[1:][follows]
    moved = group[before] != group[after]
    if not moved.any():
        return before[moved], after[moved]
    # A whole group that follows another may be new people, with the periods counted on.
    own = ranks(place, group)
    start, end = _least(own, time), -_least(own, -time)
    old, new, step = own[before], own[after], ranks(time[before], time[after])
    moved &= (
        (start[new] <= end[old]) | _varies(ranks(step, old), new) | _varies(ranks(step, new), old)
    )
    return before[moved], after[moved]


def _entries_in_pooled_sessions(place: Ints, person: Ints, group: Ints, period: Ints) -> Ints:
    """Rows in which a label that several people share enters a group, as it leaves another.

    If subjects only came back from an absence, their label would then be in more groups.
    """
    turn = ranks(person, period)
    rows = first_rows(ranks(turn, group))
    place, person, group, period, turn = (own[rows] for own in (place, person, group, period, turn))
    follows = (turn > 0) & (person[first_rows(turn)][turn - 1] == person)
    groups_at_once = np.bincount(turn)
    rises = follows & (groups_at_once[turn] > groups_at_once[turn - 1])
    own, keys = ranks(place, group), turn * (group.max() + 1) + group
    enters = follows & (period > _least(own, period)[own]) & ~np.isin(keys - group.max() - 1, keys)
    enters &= groups_at_once[turn] > 1
    is_pooled = (np.bincount(place, enters) >= _MANY_ENTRIES) & (np.bincount(place, rises) == 0)
    return np.asarray(rows[enters & is_pooled[place]])


def _pooled_doubt(records: Records, row: int) -> Doubt:
    group, subject = _title(records, "group"), _title(records, "subject")
    return Doubt(
        "groups",
        "Subjects seem to move between groups, and are read as other people in each.",
        f"{records.place(row)}: subjects move between groups, as {quoted(records.subject[row])} "
        f'does into {quoted(records.group[row])}. So "{group}" says who met, and several sessions '
        "seem to share their subjects' labels. Import it with the column that tells them apart: "
        f"convert --column group=SESSION {shlex.quote(f'match={group}')}. If they are other people "
        f"in each group, choose {group}+{subject} as the subject.",
    )


def _doubt(records: Records, before: int, after: int, mend: str) -> Doubt:
    subject = quoted(records.subject[after])
    old, new = quoted(records.group[before]), quoted(records.group[after])
    return Doubt(
        "groups",
        f"Subjects move between groups, and are read as other people in each: {subject} goes from "
        f"group {old} to {new}. If a group is those who met, import the file with it as the match.",
        f"{records.place(after)}: subjects move between groups, as {subject} does from {old} to "
        f'{new}. So "{_title(records, "group")}" says who met, and is no independent group. {mend}',
    )


def _title(records: Records, field: str) -> str:
    return records.tables[0].titles.get(field, field)


def _mend(records: Records, moved: Ints, sessions: Sequence[str], supergame: str) -> str:
    group, match, period, subject = (
        _title(records, field) for field in ("group", "match", "period", "subject")
    )
    has_matches = any(records.match.labels) and supergame != "match"
    own = [title for title in group.split("+") if title.casefold() not in sessions] or [group]
    words = ["selten-lab", "convert", *(table.name for table in records.tables), "--column"]
    met = [*own, match] if has_matches else own
    words += [f"group={'+'.join(sessions)}", f"match={'+'.join(met)}"]
    if supergame:
        words.append(f"period={_title(records, supergame)}+{period}")
    others = ""
    if len(np.unique(records.treatment.codes[moved])) < len(records.treatment.labels):
        column, title = whole_column(records.tables, "treatment"), _title(records, "treatment")
        if "+" not in title:
            labels = (column.labels[code] for code in np.unique(column.codes[moved]))
            words += ["--where", *(f"{title}={label}" for label in labels)]
            others = "The other treatments keep their groups, so convert them apart and open both. "
    return (
        f"Import it as the match: `{shlex.join(words)}`. {others}"
        f"If they are other people in each group, choose {group}+{subject} as the subject."
    )
