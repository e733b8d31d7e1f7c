"""The command `convert`."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from core.commands.options import add_data, chosen_game, parse_setting
from core.commands.tables import Report, Row, Rows, finish_reporting
from core.data.importing import import_files
from core.data.lab_files import LabFile, is_from_ztree, read_lab_files, title_in
from core.data.mapping import Filter, Mapping, Meaning, check_field, read_mapping
from core.data.proposal import propose
from core.data.table import FIELDS, Table
from core.errors import InputError
from core.game.library import DEFAULT_GAME
from core.game.numbers import find_counted

_ROWS_A_PIECE = 10_000


def add_options(parser: argparse.ArgumentParser) -> None:
    add_data(parser)
    for option, shape, text in (
        ("--column", "FIELD=SOURCE", "a field's column, or several, as in period=match+round"),
        ("--where", "COLUMN=VALUE", "keep these rows; COLUMN!=VALUE leaves them out"),
        ("--role", "VALUE=PLAYER", "what a value of the role column means"),
        ("--action", "VALUE=ACTION", "what a choice means; with no action, that none was made"),
    ):
        parser.add_argument(
            option,
            type=parse_setting,
            action="extend",
            nargs="+",
            default=[],
            metavar=shape,
            help=text,
        )
    parser.add_argument("--table", help="the z-Tree table, oTree app or sheet")
    parser.add_argument("--mapping", type=Path, metavar="SAVED", help="from the import dialog")
    parser.add_argument(
        "--small-counts",
        action="store_true",
        help="choices are counts out of 100, though all small",
    )
    parser.set_defaults(game=None, encoding=None)
    parser.epilog = "The rows are refused for not fitting a game only if --game is given."


def run(options: argparse.Namespace, report: Report) -> Rows:
    if not options.data:
        raise InputError("convert needs a data file, named before the options.")
    mapping = read_mapping(options.mapping) if options.mapping else Mapping()
    mapping = replace(mapping, encoding=options.encoding or mapping.encoding)
    game = chosen_game(options)
    counts = find_counted(game, (options.counts or [None])[-1])
    files = finish_reporting(read_lab_files(options.data, mapping.encoding), report, 0, 2)
    mapping = _with_options(mapping, options, files[0])
    if not options.mapping:
        mapping = propose(files, mapping)
    job = import_files(files, mapping, game if options.game else None, counts)
    result = finish_reporting(job, report, 1, 2)
    if result.problems:
        more = f" That is the first of {result.problem_count:,} problems."
        raise InputError(f"{result.problems[0]}{more * (result.problem_count > 1)} {mapping}")
    notes = [str(mapping), result.summary, *result.notes]
    if not options.game:
        misfit = finish_reporting(import_files(files, mapping, game, counts), report, 1, 2).problems
        notes += [f"The {DEFAULT_GAME} would refuse this data. {cause}" for cause in misfit[:1]]
    found = dict.fromkeys(title for table in result.tables for title in table.columns)
    titles = (*(f for f in FIELDS if f in found), *(t for t in found if t not in FIELDS))
    return Rows(titles, _rows(result.tables, titles), tuple(notes))


def _with_options(mapping: Mapping, options: argparse.Namespace, file: LabFile) -> Mapping:
    table, filters = options.table or mapping.table, []
    for title, value in options.where:
        if title.casefold() == "table" and any(map(is_from_ztree, file.tables.values())):
            table = value.strip()
        else:
            filters.append(Filter(title.removesuffix("!").strip(), value, not title.endswith("!")))
    for field, source in options.column:
        is_title = any(title_in(each, source) for each in file.tables.values())
        titles = [source] if is_title else [title.strip() for title in source.split("+")]
        mapping = mapping.with_sources(check_field(field.lower()), tuple(filter(None, titles)))
    asked = {each.column.casefold() for each in filters}
    return replace(
        mapping,
        table=table,
        filters=(*(f for f in mapping.filters if f.column.casefold() not in asked), *filters),
        roles=(*mapping.roles, *(Meaning(*pair) for pair in options.role)),
        actions=(*mapping.actions, *(Meaning(*pair) for pair in options.action)),
        small_counts=mapping.small_counts or options.small_counts,
    )


def _rows(tables: Sequence[Table], titles: Sequence[str]) -> Iterator[Row]:
    for table in tables:
        for start in range(0, len(table.lines), _ROWS_A_PIECE):
            piece = slice(start, start + _ROWS_A_PIECE)
            cells = [
                [column.labels[code] for code in column.codes[piece].tolist()]
                if (column := table.columns.get(title))
                else [""] * len(table.lines[piece])
                for title in titles
            ]
            yield from zip(*cells, strict=True)
