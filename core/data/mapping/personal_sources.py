"""Which columns of a lab's files are personal, judged on all their rows, before any filter."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from core.data.columns import joined, whole_column
from core.data.formats.lab_files import LabFile, column_of
from core.data.identifying import Subjects, are_names, identifies, singles_out
from core.data.labels import sameness
from core.data.mapping.conversion import is_from_web_form
from core.data.mapping.mapping import PARTNER, Filter, Mapping, PersonalFilter, parts_of
from core.data.mapping.proposal import propose
from core.data.personal import personal_titles, subjects_of
from core.data.sheet import Column, Sheet
from core.errors import InputError

_OF_THE_GAME = ("period", "role", "choice", "infoset")


def with_personal_filters(mapping: Mapping, files: Sequence[LabFile]) -> Mapping:
    """Marks the filters on personal columns, so that their values are neither saved nor listed."""
    if mapping.keep_personal or not mapping.filters:
        return mapping
    personal = personal_sources(files, mapping, {f.column.casefold() for f in mapping.filters})

    def marked(each: Filter) -> Filter:
        column = personal.get(each.column.casefold())
        if column is None:
            return each
        # A digest finds only the file's own spelling of a number.
        wanted = sameness(each.value)
        value = next((label for label in column.labels if sameness(label) == wanted), each.value)
        return PersonalFilter(each.column, value, each.keep)

    return replace(mapping, filters=tuple(map(marked, mapping.filters)))


def personal_sources(
    files: Sequence[LabFile], mapping: Mapping, titles: Collection[str]
) -> dict[str, Column]:
    """Those of these columns that are personal. Titles are casefolded."""
    tables = []
    for file in files:
        with suppress(InputError):  # the import says so
            table = file.table(mapping.table)
            own = {title.casefold(): column for title, column in table.columns.items()}
            tables.append(replace(table, columns=own))
    if not tables:
        return {}
    of_game = _sources(mapping, _OF_THE_GAME)
    there = dict.fromkeys(t for table in tables for t in table.columns if t not in of_game)
    asked = {title: whole_column(tables, title) for title in there if title in titles}
    if not asked:
        return {}
    # An opponent's name is known by the column that has it as a subject's own.
    labels = {label for column in asked.values() for label in column.labels}
    columns = asked | {
        title: whole_column(tables, title)
        for title in there
        if any(
            title in t.columns and not labels.isdisjoint(t.columns[title].labels) for t in tables
        )
    }
    if not _sources(mapping, ["subject"]):
        with suppress(InputError):
            mapping = propose(files, Mapping(mapping.table), None)
    people = _sources(mapping, ["subject", PARTNER])
    found = {t for t in people & asked.keys() if are_names(asked[t].labels)}
    found |= {title for title, column in asked.items() if identifies(title, column)}
    readings = list(_subjects(tables, mapping))
    for subjects in readings:
        found |= set(personal_titles(columns, subjects)) - people
    if not readings:
        found |= {title for title, column in asked.items() if _may_single_out(column)}
    return {title: column for title, column in asked.items() if title in found}


def _sources(mapping: Mapping, kinds: Collection[str]) -> set[str]:
    fields = (field for field in mapping.fields if parts_of(field)[0] in kinds)
    return {title.casefold() for field in fields for title in mapping.sources(field)}


def _subjects(tables: Sequence[Sheet], mapping: Mapping) -> Iterator[Subjects]:
    """In a row for each match, once for each player."""

    def whose(table: Sheet, field: str) -> Sheet:
        fields = {"treatment": "treatment", "group": "group", "subject": field}
        columns = {
            name: joined([column_of(table, title) for title in mapping.sources(own)], "/")
            for name, own in fields.items()
            if mapping.sources(own)
        }
        return replace(table, columns=columns)

    fields = list(filter(mapping.sources, ["subject", *mapping.player_fields("subject")]))
    for field in fields:
        with suppress(InputError):
            yield subjects_of([whose(table, field) for table in tables])
    if not fields and is_from_web_form(tables[0]) and not mapping.sources("period"):
        rows = np.arange(sum(len(table.lines) for table in tables))
        yield Subjects(rows, rows)


def _may_single_out(column: Column) -> bool:
    """With no column for the subject, each value may be another person's."""
    return singles_out(column, Subjects(column.codes, column.codes))
