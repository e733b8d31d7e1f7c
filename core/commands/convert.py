"""The command `convert`."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from core.commands.options import add_data, add_payoffs, chosen_game, parse_setting
from core.data.choices import PLAYS_A_PERIOD
from core.data.formats.lab_files import LabFile, is_from_ztree, names_of, read_lab_files, title_in
from core.data.mapping.importing import import_files
from core.data.mapping.mapping import Filter, Mapping, Meaning, check_field, read_mapping
from core.data.mapping.meanings import sets_counted_by_title
from core.data.mapping.payoff_columns import with_likely_payoffs, without_payoffs
from core.data.mapping.proposal import propose, seat_column
from core.data.mapping.restating import as_probabilities, counted_sets, largest_number, restated
from core.data.payoff_titles import PAYOFF, likely_payoffs
from core.data.sheet import FIELDS, Sheet
from core.errors import InputError, listed, quoted
from core.game.kinds import AnyGame
from core.game.library import DEFAULT_GAME
from core.game.tree import Game
from core.jobs import stage
from core.tables.table import Row, Table
from core.teaching.classroom.data import record_sheet
from core.teaching.classroom.record import is_record

_OF_THE_SECOND = "A printed number is the second action's probability, and needs no option."


def add_options(parser: argparse.ArgumentParser) -> None:
    add_data(parser)
    for option, shape, text in (
        ("--column", "FIELD=SOURCE", "as in period=match+round, or choice:Buyer@2=reply"),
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
    parser.add_argument(
        "--action-of",
        action="append",
        nargs=2,
        default=[],
        metavar=("ROLE", "VALUE=ACTION"),
        help="like --action, for one role, or with ROLE@SET for one of its information sets",
    )
    parser.add_argument("--table", help="the z-Tree table, oTree app or sheet")
    parser.add_argument("--mapping", type=Path, metavar="SAVED", help="from the import dialog")
    parser.add_argument(
        "--small-counts",
        action="store_true",
        help="choices are counts out of 100, though all small",
    )
    kept = "print numbers of the action that --counts names, for commands that get it too"
    parser.add_argument("--keep-counts", action="store_true", help=kept)
    personal = "print names, addresses and other personal columns too"
    parser.add_argument("--keep-personal", action="store_true", help=personal)
    twins = "whether treatments or groups that differ only in letter case are the same"
    parser.add_argument("--letter-case", choices=("same", "apart"), help=twins)
    add_payoffs(parser, None)
    parser.set_defaults(encoding=None)
    parser.epilog = "The rows are refused for not fitting a game only if --game is given."


def run(options: argparse.Namespace) -> Table:
    if not options.data:
        raise InputError("convert needs a data file, named before the options.")
    mapping = read_mapping(options.mapping) if options.mapping else Mapping()
    mapping = replace(mapping, encoding=options.encoding or mapping.encoding)
    assumed = chosen_game(options, options.data)
    has_record = any(map(is_record, options.data))
    game = assumed if options.game or options.counts or has_record else None
    counted = counted_sets(assumed, options.counts or [])
    with stage(0.0, 0.5):
        files = _read(options.data, mapping.encoding, assumed)
    given = mapping = _with_options(mapping, options, files[0])
    if not options.mapping:
        mapping = propose(files, given, game)
    mapping = _with_payoffs(mapping, given, options, files[0], game)
    with stage(0.5, 1.0):
        result = import_files(files, mapping, game)
    if result.other_payoffs:
        raise result.other_payoffs
    if result.problems:
        count = result.problem_count
        more = f" That is the first of {count:,} problems." if count > 1 else ""
        raise InputError(f"{result.problems[0]}{more} {mapping}".rstrip())
    source, tables = files[0].table(mapping.table), result.tables
    notes = [str(mapping), result.summary, *result.notes]
    if result.experiment and result.experiment.games:
        notes.append("The rows hold no game, so give --payoffs implied when they are read.")
    if game and not options.counts and not options.keep_counts:
        counted = sets_counted_by_title(source, mapping, game)
    has_scales = mapping.small_counts or _mix_counts_and_probabilities(tables)
    if isinstance(assumed, Game) and (counted or has_record or has_scales):
        tables = [
            restated(table, game, counted, options.keep_counts) if game else as_probabilities(table)
            for table in tables
        ]
        notes = [note for note in notes if not note.startswith("Choices")]
        if names := list(dict.fromkeys(assumed.infosets[at].names[0] for at in sorted(counted))):
            notes.append(f"The file's numbers were read as shares of {listed(names, 'or')}.")
        if counted and options.keep_counts:
            notes.append("So are the printed numbers: read them with the same --counts.")
        else:
            notes.append(_OF_THE_SECOND)
    if game is None:
        notes += _unchecked_payoffs(tables[0], mapping)
        is_open = not (options.mapping or mapping.has_match_rows or "role" in given.columns)
        if is_open and not mapping.sources("role") and (seat := seat_column(source)):
            notes.append(
                f"Subjects change their {quoted(seat)}, so it is taken for a seat. If it is their "
                f"role, give --game, or --column role={seat}."
            )
        misfit = import_files(files, mapping, assumed).problems
        unsaid = [cause for cause in misfit if cause not in notes][:1]
        notes += [f"The {DEFAULT_GAME} would refuse this data. {cause}" for cause in unsaid]
    found = dict.fromkeys(title for table in tables for title in table.columns)
    titles = (*(f for f in FIELDS if f in found), *(t for t in found if t not in FIELDS))
    return Table("Data", titles, _rows(tables, titles), tuple(notes))


def _with_payoffs(
    mapping: Mapping,
    given: Mapping,
    options: argparse.Namespace,
    file: LabFile,
    game: AnyGame | None,
) -> Mapping:
    """A column that is only guessed stays open, so that a contradiction is noted and no stop."""
    if options.payoffs:
        return with_likely_payoffs(file.table(mapping.table), mapping, game)
    is_named = [title.lower() for title in mapping.sources(PAYOFF)] == [PAYOFF]
    if given.payoff_fields or is_named or not mapping.payoff_fields:
        return mapping
    return without_payoffs(mapping)


def _unchecked_payoffs(table: Sheet, mapping: Mapping) -> list[str]:
    title = PAYOFF if PAYOFF in table.columns else likely_payoffs(table.columns)
    if title not in table.titles or mapping.payoffs == "other-units":
        return []
    return [f"Payoff column {quoted(table.titles[title])}: it is checked only with --game."]


def _read(paths: Sequence[Path], encoding: str, game: AnyGame) -> tuple[LabFile, ...]:
    records = [path for path in dict.fromkeys(paths) if is_record(path)]
    named = zip(records, names_of(records), strict=True)
    classes = [LabFile(name, {"": record_sheet(path, name, game)}) for path, name in named]
    return *read_lab_files([path for path in paths if path not in records], encoding), *classes


def _mix_counts_and_probabilities(tables: Sequence[Sheet]) -> bool:
    """Each file is read on its own scale, but what is printed is one file."""
    largest = [value for value in map(largest_number, tables) if value is not None]
    return bool(largest) and min(largest) <= 1 and max(largest) > PLAYS_A_PERIOD / 2


def _with_options(mapping: Mapping, options: argparse.Namespace, file: LabFile) -> Mapping:
    table, filters = options.table or mapping.table, []
    for title, value in options.where:
        if title.casefold() == "table" and any(map(is_from_ztree, file.tables.values())):
            table = value.strip()
        else:
            filters.append(Filter(title.removesuffix("!").strip(), value, not title.endswith("!")))
    for field, source in options.column:
        kind, colon, role = field.partition(":")
        is_title = any(title_in(each, source) for each in file.tables.values())
        titles = [source] if is_title else [title.strip() for title in source.split("+")]
        mapping = mapping.with_sources(
            check_field(f"{kind.lower()}{colon}{role.strip()}"), tuple(filter(None, titles))
        )
    actions = [Meaning(*pair) for pair in options.action]
    for role, pair in options.action_of:
        if "=" not in pair:
            raise InputError(f"--action-of {role}: {quoted(pair)} is not VALUE=ACTION.")
        actions.append(Meaning(*parse_setting(pair), role))
    asked = {each.column.casefold() for each in filters}
    return replace(
        mapping,
        table=table,
        filters=(*(f for f in mapping.filters if f.column.casefold() not in asked), *filters),
        roles=(*mapping.roles, *(Meaning(*pair) for pair in options.role)),
        actions=(*mapping.actions, *actions),
        letter_case=options.letter_case or mapping.letter_case,
        keep_personal=mapping.keep_personal or options.keep_personal,
        payoffs=options.payoffs or mapping.payoffs,
        small_counts=mapping.small_counts or options.small_counts,
    )


def _rows(tables: Sequence[Sheet], titles: Sequence[str]) -> Iterator[Row]:
    for table in tables:
        cells = [
            [column.labels[code] for code in column.codes.tolist()]
            if (column := table.columns.get(title))
            else [""] * len(table.lines)
            for title in titles
        ]
        yield from zip(*cells, strict=True)
