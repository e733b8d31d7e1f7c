"""The command `host`. It prints addresses and no table."""

import argparse
import sys
from contextlib import ExitStack, closing
from dataclasses import fields, replace
from pathlib import Path

from core.commands.options import add_setting, chosen_game, values_of
from core.errors import InputError
from core.files import os_errors
from core.host.addresses import (
    EVERY_ADDRESS,
    LOOPBACK,
    checked_web_address,
    machine_addresses,
    web_root,
)
from core.host.child import LECTURER_LINE
from core.host.new_class import create_class
from core.host.rehearsal import USUAL_STUDENTS
from core.host.server import listen, serve
from core.settings import check_range, setting_of
from core.teaching.classroom.events import Listening
from core.teaching.classroom.record import Record
from core.teaching.classroom.setup import MAX_STUDENTS, ClassSetup
from core.teaching.play.conditions import most_plays, usual_cents

_SETUP = [setting_of(ClassSetup, field.name) for field in fields(ClassSetup)]


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    record = "where the class is kept; if the file exists, that class resumes"
    add("--record", type=Path, required=True, metavar="FILE", help=record)
    for setting in _SETUP:
        is_by_game = setting.name == "cents"
        add_setting(parser, replace(setting, default=None) if is_by_game else setting)
    every = f"one of this machine's (default: all, or {LOOPBACK} for a rehearsal)"
    add("--listen", metavar="ADDRESS", help=every)
    free = "0, the default, is the class's earlier port, or any free one"
    add("--port", type=int, default=0, metavar="N", help=free)
    proxy = "where a proxy passes calls on to this host, such as https://example.org/class/"
    add("--public-address", metavar="URL", help=proxy)
    add("--rehearse", type=int, metavar="N", help="with N made-up students; the data is synthetic")
    add("--until-stdin-closes", action="store_true", help="end with the program that started it")


def run(options: argparse.Namespace) -> None:
    check_range(options.port, 0, 65535, "port")
    if options.rehearse is not None:
        check_range(options.rehearse, 1, MAX_STUDENTS, "rehearse")
    public = options.public_address and checked_web_address(options.public_address)
    with ExitStack() as at_the_end:
        record = at_the_end.enter_context(closing(_resumed(options))) if _exists(options) else None
        is_rehearsal = record.room.header.rehearsal if record else bool(options.rehearse)
        address = options.listen or (LOOPBACK if is_rehearsal else EVERY_ADDRESS)
        earlier = record.room.port if record else None
        listener = at_the_end.enter_context(listen(address, options.port, earlier))
        # Only now, so that a wrong port leaves no class behind.
        record = record or at_the_end.enter_context(closing(_created(options)))
        port, header = listener.getsockname()[1], record.room.header
        if port != earlier:
            with os_errors(record.path, "written"):
                record.commit([Listening(port)])
        students = f"{public or web_root(_reachable(address), port)}{header.code}/"
        lines = [f"{LECTURER_LINE}{students}lecturer#{header.key}"]
        if earlier:
            lines.append(f"The class in {options.record.name} resumes, with its own set-up.")
        if earlier not in (None, port) and not public:
            lines.append(f"Its port was {earlier}, so phones that have joined will not find it.")

        def announce() -> None:
            print(students, flush=True)
            print(*lines, sep="\n", file=sys.stderr, flush=True)

        made_up = options.rehearse or header.setup.students or USUAL_STUDENTS
        serve(record, listener, announce, made_up * is_rehearsal, options.until_stdin_closes)


def _exists(options: argparse.Namespace) -> bool:
    try:
        return bool(options.record.stat().st_size)
    except OSError:  # creating it will name the cause
        return False


def _resumed(options: argparse.Namespace) -> Record:
    record = Record(options.record)
    if options.rehearse and not record.room.header.rehearsal:
        record.close()
        raise InputError(f"{options.record.name}: this class is real. Rehearse in a new file.")
    return record


def _created(options: argparse.Namespace) -> Record:
    game = chosen_game(options)
    if options.cents is None:
        options.cents = usual_cents(game)
    setup = ClassSetup(**values_of(options, _SETUP))
    students, plays = setup.students or options.rehearse or 0, min(setup.plays, most_plays(game))
    setup = replace(setup, students=students, plays=plays)
    create_class(options.record, game, setup, bool(options.rehearse))
    return Record(options.record)


def _reachable(address: str) -> str:
    return machine_addresses()[0].ip if address == EVERY_ADDRESS else address
