"""Applying a mapping to one table. What is left out is counted in the result's notes."""

from dataclasses import replace

import numpy as np

from core.arrays import Ints
from core.data.chance import CHANCE
from core.data.columns import (
    constant,
    count_within,
    first_rows,
    joined,
    ranks,
    relabelled,
    rows_of,
    taken,
)
from core.data.experiment import MAX_FACTOR_LEVELS, SYNTHETIC
from core.data.formats.lab_files import FILE, column_of, title_in
from core.data.identifying import identifies
from core.data.labels import merged, number, plain, row_keys
from core.data.mapping.choice_columns import check_player_fields, unfolded
from core.data.mapping.filters import in_words, left_out_by, no_row_error, passing
from core.data.mapping.mapping import PARTNER, Mapping, mapping_text, meaning_of
from core.data.mapping.missing import MISSING, is_missing
from core.data.mapping.payoff_columns import (
    with_likely_payoffs,
    with_own_payoffs,
    with_payoff_title,
)
from core.data.mapping.players import action_meant
from core.data.opponents import OTHER_CHOICE, OTHERS, other_roles
from core.data.partners import listed_partners
from core.data.payoff_titles import PAYOFF
from core.data.records import read_column
from core.data.sheet import FIELDS, Column, Origin, Sheet, letters_of
from core.errors import InputError, listed, quoted
from core.game.kinds import AnyGame
from core.game.symmetry import is_symmetric

_FORM_CLOCKS = ("timestamp", "zeitstempel", "horodateur", "marca temporal")  # first in an export
_SAME_PEOPLE = (
    "The same subjects are taken to play on through each {0}. If each has people of its own, "
    "choose {0} as the group, and not as a part of the period."
)
_FOR_ALL_PLAYERS = "No role is chosen, so all of a row's choices are read as its subject's own."


def select_columns(source: Sheet, mapping: Mapping, game: AnyGame | None, alone: bool) -> Sheet:
    """One row for each subject and period, with the file's own words for roles and choices."""
    kept, notes = passing(source, mapping.filters), list(source.notes)
    if mapping.filters and not kept.any():  # first, since no column is proposed without rows
        raise no_row_error(source, mapping)
    given, mapping = mapping, with_likely_payoffs(source, mapping, game)
    by_player = mapping.player_fields()
    own = [*by_player, "choice", "infoset"] if by_player else []
    fields = [field for field in mapping.fields if field not in own]
    needed = ["period"] if mapping.has_match_rows else ["period", "subject"]
    one_round = not mapping.sources("period")
    has_ids = any(map(mapping.sources, ["subject", *mapping.player_fields("subject")]))
    if one_round and (has_ids or (is_from_web_form(source) and not mapping.has_match_rows)):
        needed = []
    if not any(map(mapping.sources, mapping.player_fields("choice"))):
        needed.append("choice")
    if by_player and mapping.sources("choice"):
        needed.append("role")
    if missing := [field for field in needed if not mapping.sources(field)]:
        raise InputError(f"{source.name}: no column is chosen for {listed(missing)}.")
    if by_player:
        check_player_fields(source.name, mapping, game)
    filters = mapping.as_saved().filters  # since the notes name them
    if not kept.all():
        notes.append(f"{kept.sum():,} of {len(kept):,} rows kept, where {in_words(filters)}.")
    chosen = {field: mapping.sources(field) for field in fields if mapping.sources(field)}
    if len(period := chosen.get("period", ())) > 1 and any(
        letters_of(title) == "group" for title in chosen.get("match", ())
    ):
        notes.insert(0, _SAME_PEOPLE.format(quoted(period[0])))
    if not alone:  # files that name no groups are separate sessions
        chosen.setdefault("group", (FILE,))
    columns, lines = dict[str, Column](), source.lines[kept]
    for field, titles in chosen.items():
        parts = [_plain(taken(column_of(source, title), kept)) for title in titles]
        if field == PARTNER:
            columns |= {f"{PARTNER}\0{at}": each for at, each in enumerate(parts)}
        elif field == "period" and len(parts) > 1:
            table = replace(source, lines=lines, columns=dict(zip(titles, parts, strict=True)))
            columns[field] = _periods(table, [columns[f] for f in FIELDS[:2] if f in columns])
        elif field == "treatment" and len(parts) > 1:
            named = zip(titles, parts, strict=True)
            parts = [Column([x and f"{t} {x}" for x in c.labels], c.codes) for t, c in named]
            columns[field] = joined(parts, ", ")
        else:
            columns[field] = joined(parts, "/")
    titles_of = {field: "+".join(titles) for field, titles in chosen.items()}
    sources = (*chosen.values(), *map(mapping.sources, own))
    used = {title_in(source, titles[0]) for titles in sources if len(titles) == 1}
    if not given.payoff_fields:  # a guess takes no factor away
        guessed = (mapping.sources(field)[0] for field in mapping.player_fields(PAYOFF))
        used.difference_update(guessed)
    is_matched = "match" in chosen or PARTNER in chosen
    for title, column in source.columns.items():
        if title not in used or title.lower() == SYNTHETIC:
            factor, name = taken(column, kept), title.lower()
            if (
                name in (SYNTHETIC, CHANCE)
                or _is_factor(factor, one_round)
                or identifies(title, factor)
            ):
                is_taken = name in FIELDS or name in columns or (name in OTHERS and not is_matched)
                # It is nobody's own in a match's row, and the user may have chosen another or none.
                is_taken |= name == PAYOFF and bool(mapping.has_match_rows or mapping.payoff_fields)
                columns[f"{name} in the file" if is_taken else name] = _plain(factor)
    table = Sheet(source.name, 1, columns, lines, tuple(notes), titles_of)
    table = replace(table, origin=Origin(mapping_text(given), left_out_by(source, filters)))
    if one_round:
        table = _as_one_round(table, has_ids)
    if by_player:

        def cells(titles: tuple[str, ...]) -> Column:
            return joined([_plain(taken(column_of(source, title), kept)) for title in titles], "/")

        table = unfolded(table, cells, mapping, game)
    else:
        table = with_own_payoffs(table, mapping, game)
    if one_round:
        _check_one_round(table)
    return with_payoff_title(table, given)


def is_from_web_form(table: Sheet) -> bool:
    return next(iter(table.columns), "").casefold() in _FORM_CLOCKS


def _is_factor(column: Column, one_round: bool) -> bool:
    """In one round, a column that tells most rows apart is a name or a time."""
    most = min(MAX_FACTOR_LEVELS, len(column.codes) // 2) if one_round else MAX_FACTOR_LEVELS
    return any(column.labels) and len(column.labels) <= most


def _as_one_round(table: Sheet, has_ids: bool) -> Sheet:
    """Without a column for the subject, each row is another person's."""
    rows, note = len(table.lines), "There is no period, so all rows are of one round"
    columns = table.columns | {"period": constant("1", rows)}
    if not has_ids:
        columns["subject"] = Column([str(row + 1) for row in range(rows)], np.arange(rows))
        note += ", and each is another person's"
    return replace(table, columns=columns, notes=(*table.notes, f"{note}."))


def _check_one_round(table: Sheet) -> None:
    rows, columns = len(table.lines), table.columns
    keys = row_keys([table], "treatment", "group", "subject", "role", "infoset")
    first = first_rows(keys)[keys]
    for again in np.flatnonzero((first != np.arange(rows)) & columns["subject"].filled)[:1]:
        raise InputError(
            f"{table.name}: no column is chosen for period, but lines {table.lines[first[again]]} "
            f"and {table.lines[again]} are of one subject. Choose one, or leave out an answer."
        )


def is_reshuffled(role: Column, subjects: Ints, periods: Ints) -> bool:
    """Whether some subject's role changes, and never within a period."""
    subjects, periods, roles = (part[role.filled] for part in (subjects, periods, role.codes))

    def count(*parts: Ints) -> int:
        return int(ranks(*parts).max(initial=0))

    changes = count(subjects, roles) > count(subjects)
    return changes and count(subjects, periods, roles) == count(subjects, periods)


def without_reshuffled_seats(table: Sheet, game: AnyGame | None) -> Sheet:
    """In a symmetric game they are no roles, or a subject would learn apart in each."""
    if not game or "role" not in table.titles or not is_symmetric(game):
        return table
    columns = dict(table.columns)
    role, subjects = columns.pop("role"), row_keys([table], "treatment", "group", "subject")
    if not is_reshuffled(merged([role]), subjects, row_keys([table], "period")):
        return table
    titles = dict(table.titles)
    note = (
        f"{quoted(titles.pop('role'))} is a seat and no role: the game is symmetric, and subjects "
        "change it."
    )
    return replace(
        table, columns={"seat": role} | columns, notes=(*table.notes, note), titles=titles
    )


def translate(table: Sheet, mapping: Mapping, game: AnyGame | None) -> Sheet:
    """Puts the game's words for the file's, and leaves out the rows that hold no choice."""
    columns = dict(table.columns)
    role, choice = columns.get("role") or constant("", len(table.lines)), columns["choice"]
    infoset = columns.get("infoset") or constant("", len(table.lines))
    if "role" in columns:
        names = (meaning_of(mapping.roles, text) or text for text in role.labels)
        columns["role"] = relabelled(role.codes, names)

    def meant(role: Column, choice: Column) -> Column:
        keys, texts = ranks(role.codes, infoset.codes, choice.codes), []
        for row in first_rows(keys).tolist():
            means = action_meant(choice[row], role[row], infoset[row], mapping, game)
            text = "" if is_missing(choice[row], game) else choice[row]
            texts.append(text if means is None else means)
        return relabelled(keys, texts)

    columns["choice"] = meant(role, choice)
    for title in filter(table.titles.get, OTHERS):
        if title == OTHER_CHOICE:
            columns[title] = meant(other_roles(role), columns[title])
        else:
            texts = ("" if is_missing(text, game) else text for text in columns[title].labels)
            columns[title] = relabelled(columns[title].codes, texts)
    chose = columns["choice"].filled
    table = replace(table, columns=columns)
    if mapping.player_fields() and not (mapping.sources("role") or mapping.has_match_rows):
        rows = ranks(table.lines, row_keys([table], "period"))[chose]
        if ranks(rows, role.codes[chose]).max(initial=0) > ranks(rows).max(initial=0):
            table = replace(table, notes=(*table.notes, _FOR_ALL_PLAYERS))
    if chose.all():
        return table
    if not chose.any():
        raise table.error(0, "choice", "no row holds a choice.")
    lost = np.flatnonzero(~chose)
    if mapping.player_fields():  # where some of a subject's cells are empty by design
        turns = ranks(table.lines, row_keys([table], "period", "subject"))
        lost = first_rows(turns)[np.bincount(turns, chose) == 0]
    notes = table.notes
    if len(lost):
        lines = [str(line) for line in np.unique(table.lines[lost])[:4].tolist()]
        where = f"{'lines' if len(lines) > 1 else 'line'} {', '.join(lines[:3])}"
        if len(lines) > 3:
            where += ", …"
        count = "1 row" if len(lost) == 1 else f"{len(lost):,} rows"
        notes += (f"{count} without a choice left out ({where}).",)
    table = table.noting_left_out("without a choice", len(lost))
    return replace(rows_of(table, chose), notes=notes)


def pair_up(table: Sheet) -> tuple[Sheet, Ints]:
    """Makes matches of partners' ids. Also gives the rows whose partner names someone else."""
    columns = dict(table.columns)
    named = [columns.pop(title) for title in table.columns if title.startswith(f"{PARTNER}\0")]
    if not named:
        return table, np.zeros(0, dtype=np.intp)
    first = named[0][0]
    named = [each for cells in named for each in listed_partners(cells, columns["subject"])]
    people = merged([columns["subject"], *named])
    ids = people.codes.reshape(-1, len(table.lines))
    if not np.isin(ids[1:], ids[0]).any():
        cause = f"{quoted(first)} is no subject's id, and nor is any other in this column."
        raise table.error(0, PARTNER, cause)
    nobody = np.array([label.casefold() in MISSING for label in people.labels])
    members = np.sort(np.where(nobody[ids], ids[0], ids), axis=0)
    members[1:] = np.where(members[1:] == members[:-1], members[0], members[1:])
    members.sort(axis=0)  # a list that is short, or names its own subject, repeats the least id
    columns["match"] = joined([taken(Column(people.labels, m), m >= 0) for m in members], " & ")
    when = row_keys([table], "treatment", "group", "period")
    visits = ranks(np.tile(when, len(ids)), ids.ravel()).reshape(ids.shape)
    match, match_of = columns["match"].codes, np.full(visits.max() + 1, -1)
    match_of[visits[0]] = match
    theirs = match_of[visits[1:]]
    torn = ((theirs >= 0) & (theirs != match)).any(axis=0)
    return replace(table, columns=columns), np.flatnonzero(torn)


def _plain(column: Column) -> Column:
    return relabelled(column.codes, map(plain, column.labels))


def _periods(parts: Sheet, groups: list[Column]) -> Column:
    """Counts from 1 in each group, in the order of the parts' numbers."""
    orders = []
    for title, column in parts.columns.items():
        values = sorted({value for value in map(number, column.labels) if value is not None})
        place = {value: at for at, value in enumerate(values)}
        places = {text: place[n] for text in column.labels if (n := number(text)) is not None}
        orders.append(read_column(parts, title, places.get, "{} is no number to order periods by."))
    group = ranks(np.zeros_like(orders[0]), *(merged([each]).codes for each in groups))
    overall = ranks(group, *orders)
    codes = count_within(group[first_rows(overall)])[overall]
    return Column([str(at + 1) for at in range(codes.max() + 1)], codes)
