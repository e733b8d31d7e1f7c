"""What tells who a subject is reaches no scenario, mapping or report, and changes no result."""

from dataclasses import replace

import numpy as np
import pytest

from core.commands.run import run_command
from core.data.columns import sheet_of
from core.data.mapping.mapping import Filter, mapping_text, parse_mapping
from core.data.mapping.preview import Draft, complete
from core.data.personal import without_personal
from core.scenario.file import work_bytes
from core.scenario.file_data import StoredData, pack
from core.scenario.lesson import Work
from core.scenario.opening import open_files
from core.scenario.scenario import Scenario
from tests.experiments import as_csv
from tests.games import game, rock_paper_scissors

GAME = game(rock_paper_scissors())
NAMES = ("Zoë Quill", "Ann Quill", "Bo Quill", "Cy O'Quill")
ROWS = [
    (period, name, NAMES[at ^ period], ("rock", "paper")[at % 2], f"10.1.2.{at}", "fm"[at // 2])
    for period in (1, 2, 3)
    for at, name in enumerate(NAMES)
]
LAB = as_csv(ROWS, "round,id,partner,choice,from,gender")


def stripped(title, *cells):
    columns = {"subject": ["1", "2", "3"], title: [*cells, *cells[-1:] * (3 - len(cells))]}
    (table,), _ = without_personal([sheet_of("a.csv", columns)])
    return title not in table.columns


@pytest.mark.parametrize(
    ("title", "cell"),
    [
        ("participant.label", "PC07"),
        ("What is your name?", "Kim"),
        ("Vorname", "Kim"),
        ("survey.1.player.name", "Kim"),
        ("participant.mturk_worker_id", "x1"),
        ("student_id", "1234567"),
        ("PayPal", "kim77"),
        ("x", "write to kim@lab.example"),
        ("x", "A1B2C3D4E5F6G7"),
        ("x", "5f3a9c2d1e0b4a6c8d7e9f01"),
        ("x", "192.0.2.7"),
        ("x", "2001:db8::7"),
        ("x", "DE00 1234 5678 9012 3456 78"),
        ("x", "+49 30 0000000"),
        ("x", "I sat next to my sister Kim"),
        ("comments", "ask Kim"),
        ("x", "de00 1234 5678 9012 3456 78"),
        ("x", "IBAN: DE00123456789012345678"),
        ("x", "0171 0000000"),
        ("x", "(555) 010-0000"),
        ("x", "4111 1111 1111 1111"),
        ("x", "192.0.2.7:5123"),
    ],
)
def test_a_personal_column_is_left_out(title, cell):
    assert stripped(title, cell, "")


TITLES = (
    "Vor- und Nachname;Familienname;Geburtsdatum;Straße;PLZ;Telefon;Kontoinhaber;Kontonummer;"
    "player.phone;player.student_id;player.account_holder;player.street_address;Anschrift;Wohnort;"
    "Postleitzahl;Telefonnummer;Handynummer;Geburtstag;BLZ;Bankverbindung;Steuernummer;MatrNr;"
    "Teilnehmername;Benutzername;Vollständiger Name;Answer.name;ExternalDataReference;ResponseId;"
    "ClientName;SSN;sort_code;routing_number;name_first;mailing_address;Please enter your name"
)


def test_a_usual_title_is_enough():
    assert [title for title in TITLES.split(";") if not stripped(title.lower(), "k7")] == []


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("gender", ("f", "m")),
        ("session.config.name", ("high", "low")),
        ("treatment name", ("high", "low")),
        ("frame_name", ("Wall Street", "Community")),
        ("matrix_id", ("1", "2")),
        ("mturk", ("0", "1")),
        ("feedback", ("full information", "full information")),
        ("trust", ("Most people can be trusted, I think",)),
        ("time", ("12:30:05", "12:31:00")),
        ("payoff", ("+1.5", "1234567890")),
        ("label", ("A", "B")),
        ("participant._current_page_name", ("Results", "Wait")),
        ("tournament", ("on", "off")),
        ("Kontostand", ("12", "15")),
        ("session", ("061215_0826", "0912-1430", "061215_0826")),
        ("prizes", ("100-200-1000",)),
    ],
)
def test_an_ordinary_factor_stays(title, cells):
    assert not stripped(title, *cells)


@pytest.mark.parametrize(
    "labels",
    [
        ("1", "2"),
        ("A", "B"),
        ("S1", "S2"),
        ("k3j2h1ab", "abcdefgh"),
        ("FWPG9H", "FRMSLR", "QT7GP2", "ZZK3WA"),
        [f"20170516{seat:02}" for seat in range(1, 9)],
    ],
)
def test_labels_that_name_nobody_stay(labels):
    assert not without_personal([sheet_of("a.csv", {"subject": labels})])[1]


def test_an_opened_file_is_saved_without_names_unless_they_are_kept(write):
    rows = [(*row, " & ".join(sorted(row[1:3]))) for row in ROWS]
    path = write(as_csv(rows, "period,subject,met,choice,from,gender,match"))
    scenario = Scenario.of(GAME)
    opened = open_files(scenario, [path])
    saved = work_bytes(Work(opened.applied_to(scenario))).decode()
    assert "Quill" not in saved
    assert "10.1.2" not in saved
    assert '"met", "from"' in opened.notice
    assert opened.experiment.levels() == [("gender", "f"), ("gender", "m")]
    kept = opened.with_personal(scenario).experiment
    for part in ("choices", "seats"):
        np.testing.assert_array_equal(
            *(getattr(e.groups[0], part) for e in (opened.experiment, kept))
        )
    stored = StoredData(pack(kept), "data", 1).experiment(GAME, None, ())
    assert set(stored.groups[0].subjects[0]) == set(NAMES)
    assert list(stored.factors) == ["met", "from", "gender"]


def test_the_check_of_payoffs_is_still_noted(write):
    rows = [(1, "Ann", 1, "rock", -1), (1, "Bo", 1, "paper", 1)]
    opened = open_files(
        Scenario.of(GAME), [write(as_csv(rows, "period,subject,match,choice,payoff"))]
    )
    assert opened.with_personal
    assert any("2 rows agree" in note for note in opened.experiment.notes)


def test_a_saved_filter_finds_the_same_rows_and_shows_no_name(write):
    draft = complete(Draft((write(LAB),), GAME))
    filters = Filter("id", NAMES[1], keep=False), Filter("from", "10.1.2.3", keep=False)
    draft = complete(replace(draft, mapping=replace(draft.mapping, filters=filters)))
    text = mapping_text(draft.mapping)
    saved = (
        text
        + work_bytes(Work(Scenario.of(GAME).with_experiment(draft.imported.experiment))).decode()
    )
    assert "Quill" not in saved
    assert "10.1.2" not in saved
    again = complete(replace(draft, mapping=parse_mapping(text, "")))
    assert again.imported.summary == draft.imported.summary
    assert again.imported.summary.startswith("6 rows, 2 subjects")
    assert mapping_text(again.mapping) == text


@pytest.mark.parametrize("options", [[], ["--keep-personal"]])
def test_convert_prints_names_only_if_asked(write, capsys, options):
    run_command("convert", [str(write(LAB)), *options])
    printed = "".join(capsys.readouterr())
    assert ("Quill" in printed, "10.1.2" in printed) == (bool(options), bool(options))
    assert "gender" in printed
