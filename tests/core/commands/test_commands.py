import csv
import errno
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from core.api import InputError, simulate
from core.commands.options import COMMANDS
from core.version import VERSION
from main import main
from tests import games
from tests.experiments import as_csv, horse_msd, horse_rows
from tests.games import HORSE_RULES

ROOT = Path(__file__).parents[3]


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main(list(map(str, arguments))) == 0
        return list(csv.reader(capsys.readouterr().out.splitlines()))

    return run


def test_describe(run):
    assert run("describe") == [
        ["player", "name", "infosets", "payoff"],
        ["1", "Player 1", "1", "1.5"],
        ["2", "Player 2", "1", "1.25"],
        ["3", "Player 3", "1", "0.875"],
    ]
    assert [row[3] for row in run("describe", "--start", "0,1/3,1")[1:]] == ["3.0", "2.0", "2.0"]


def test_simulate(run):
    rows = run(
        "simulate", "--rule", "impulse-response", "--start", "0.7,0.5,0.5", "--set", "step=0.1"
    )
    assert rows[0] == ["period", "player", "infoset", "action", "probability"]
    assert rows[1:3] == [["1", "1", "1", "L", "0.3"], ["1", "1", "1", "R", "0.7"]]
    assert rows[10] == ["2", "2", "1", "R", "0.4"]
    assert len(rows) == 1 + 250 * 6


@pytest.mark.parametrize("rule", HORSE_RULES)
def test_a_horse_that_lists_r_first_gives_the_same_paths_when_r_counts(run, write, rule):
    options = ("simulate", "--rule", rule, "--start", "0.285,0.6,0.9", "--seed", "5")
    other = run(*options, "--game", write(games.HORSE_R_FIRST, "horse.efg"), "--counts", "R")
    assert sorted(other) == sorted(run(*options))


def test_compare_with_rules_named_in_any_way(run, write):
    rows = horse_rows(treatments=["A"], groups=1)
    path = write(as_csv(rows))
    table = run("compare", path, "--rule", "mixed", "reinforcement")
    assert table[0] == ["treatment", "group", "rule", "msd"]
    assert table[1][:3] == ["A", "1", "mixed"]
    assert float(table[1][3]) == pytest.approx(horse_msd(rows, "mixed"), rel=1e-12)
    assert run("compare", "--rule", "mixed", "--rule", "reinforcement", path) == table


def test_a_label_cannot_become_a_formula(run, write):
    path = write(as_csv(horse_rows(treatments=["=1+1", "-5"], groups=1, periods=2)))
    assert {row[0] for row in run("compare", path)[1:]} == {"'=1+1", "-5"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simulate", "--rule"),
        ("simulate --rule magic", '"magic" is not impulse-response'),
        ("simulate --rule mixed --start 0.5,0.5", "needs 3 probabilities"),
        ("simulate --rule mixed --start 0.5,2,0.5", "2 is not a probability"),
        ("simulate --rule mixed --periods 0", "periods: 0 is outside"),
        ("simulate --rule mixed --periods 1000001", "1,000,000"),
        ("simulate --rule mixed --seed -1", "seed: -1 is outside"),
        ("simulate --rule mixed --set step", "NAME=VALUE"),
        ("describe --counts Up", "It can be L or R"),
        ("describe --game absent.efg", "absent.efg: cannot be read"),
        ("compare", "at least one data file"),
        ("compare absent.csv", "absent.csv: cannot be read"),
        ("compare absent.csv --encoding klingon", "no text encoding"),
        ("--size big", "not a size"),
    ],
)
def test_bad_input_exits_2_with_one_message(capsys, arguments, message):
    assert main(arguments.split()) == 2
    printed = capsys.readouterr()
    assert not printed.out
    assert message in printed.err
    assert printed.err.count("\n") == 1


def test_commands_never_import_qt(write):
    path = write(as_csv(horse_rows(periods=2)))
    calls = [["describe"], ["simulate", "--rule", "mixed"], ["compare", str(path)]]
    script = f"import sys, main; sys.exit(any(map(main.main, {calls})) or 'PySide6' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, capture_output=True)


def test_a_reader_that_stops_early_causes_no_error():
    command = [sys.executable, "main.py", "simulate", "--rule", "mixed", "--periods", "100000"]
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as program:
        program.stdout.readline()
        program.stdout.close()
        assert (program.stderr.read(), program.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("arguments", "code"), [(["describe"], 0), (["--help"], 0), (["describe", "--game=no"], 2)]
)
def test_a_reader_of_both_streams_that_has_left_changes_no_exit_code(arguments, code):
    reader, writer = os.pipe()
    os.close(reader)
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    with os.fdopen(writer, "wb") as pipe:
        command = [sys.executable, "main.py", *arguments]
        ended = subprocess.run(command, cwd=ROOT, env=buffered, stdout=pipe, stderr=pipe)
    assert ended.returncode == code


def test_windows_error_for_a_closed_pipe_is_told_from_the_same_error_elsewhere(
    monkeypatch, tmp_path
):
    def invalid(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    with (tmp_path / "out").open("w") as out, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", SimpleNamespace(write=invalid, fileno=out.fileno))
        assert main(["describe"]) == 0
    monkeypatch.setattr("core.commands.describe.run", invalid)
    with pytest.raises(OSError, match="Invalid argument"):
        main(["describe"])


def test_the_version_is_the_projects():
    assert tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"] == VERSION


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_its_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert COMMANDS[command] in " ".join(capsys.readouterr().out.split())


def test_python_takes_a_whole_float_for_a_count_and_refuses_a_fraction():
    assert simulate("mixed", periods=1e1, runs=1e2).period.max() == 10
    with pytest.raises(InputError, match="not a whole number"):
        simulate("mixed", periods=2.5)
