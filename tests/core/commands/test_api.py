"""The Python functions give their commands' tables, and --output saves them."""

import csv

import pytest

from core import api
from core.commands.options import COMMANDS
from main import main
from tests.classes import Hall
from tests.experiments import as_csv, horse_rows

# For each command: its arguments, and the same for its function.
CALLS = {
    "describe": ("--start 1/3,0.2,0.9", (), {"start": ["1/3", 0.2, 0.9]}),
    "simulate": ("--rule mixed --periods 3 --set step=0.02", ("mixed",),
                 {"periods": 3, "settings": {"step": 0.02}}),
    "equilibria": ("--tremble 0.1,0.2,0.1", (), {"tremble": (0.1, 0.2, 0.1)}),
    "solve": ("--concept perfect", ("perfect",), {}),
    "qre": ("--lambda 2 --form agent", (2.0,), {"form": "agent"}),
    "levels": ("--max 2 --tau 1.5", (), {"max": 2, "tau": 1.5}),
    "basins": ("--rule impulse-response --step 0.25", ("impulse-response",), {"step": 0.25}),
    "generate": ("--rule mixed --periods 2 --groups 1 --as-played", ("mixed",),
                 {"periods": 2, "groups": 1, "as_played": True}),
    "convert": ("data.csv --where period!=1", ("data.csv",), {"where": {"period!": 1}}),
    "compare": ("data.csv --rule mixed ewa --over-blocks sum --block 2", ("data.csv",),
                {"rules": ["mixed", "ewa"], "over_blocks": "sum", "block": 2}),
    "analyse": ("data.csv --table outcomes --periods 2-3", ("data.csv",),
                {"table": "outcomes", "periods": "2-3"}),
    "fit": ("data.csv --model qre levels", ("data.csv",), {"models": ["qre", "levels"]}),
    "rank": ("data.csv --model qre --seed 3", ("data.csv",), {"model": "qre", "seed": 3}),
    "mixture": ("data.csv --model qre habit --kinds 2", ("data.csv",),
                {"models": ["qre", "habit"], "kinds": 2}),
    "earnings": ("room.class", ("room.class",), {}),
}  # fmt: skip


@pytest.fixture(autouse=True)
def data(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write(as_csv(horse_rows(treatments=("partners",), periods=4, subjects=1)))


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "host"])
def test_every_command_that_prints_a_table_has_a_function(name, tmp_path, capsys):
    assert name in api.__all__
    line, arguments, keywords = CALLS[name]
    if name == "earnings":
        Hall(students=6, rehearsal=True, periods=2).rehearse().save(tmp_path / "room.class")
    assert main([name, *line.split(), "--output", "out.csv"]) == 0
    out, notes = capsys.readouterr()
    frame = getattr(api, name)(*arguments, **keywords)
    saved = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert saved
    assert not out
    for row, printed in zip(frame.astype(object).fillna("").to_dict("records"), saved, strict=True):
        assert row == {key: text and type(row[key])(text) for key, text in printed.items()}
    assert frame.attrs["notes"] == notes.splitlines()


def test_a_meaning_can_be_given_for_one_role(write):
    rows = "".join(f"1,1,{role},{role},go\n" for role in (1, 2, 3))
    path = write(f"group,period,subject,role,choice\n{rows}", "words.csv")
    meanings = [(1, "go=L"), (2, "go=R"), (3, "go=L")]
    assert api.convert(path, game="horse", action_of=meanings).choice.tolist() == ["L", "R", "L"]


@pytest.mark.parametrize("keywords", [{"blocks": 2}, {"per": "group"}, {"block": 0}])
def test_a_wrong_keyword_is_refused(keywords):
    with pytest.raises(api.InputError, match=next(iter(keywords))):
        api.compare("data.csv", **keywords)


def test_the_output_replaces_no_input_and_a_failed_command_no_file(data, write, capsys):
    before, old = data.read_text(), write("old", "old.csv")
    assert main(["convert", str(data), "--output", "data.csv"]) == 2
    assert "this command reads data.csv" in capsys.readouterr().err
    assert main(["compare", "missing.csv", "--output", "old.csv"]) == 2
    assert main(["describe", "--output", "missing/out.csv"]) == 2
    assert (data.read_text(), old.read_text()) == (before, "old")
