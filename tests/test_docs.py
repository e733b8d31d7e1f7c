import doctest
import re
import shlex
from pathlib import Path

import pytest

from core import api
from core.commands import host
from core.commands.options import command_parser
from core.data.mapping.mapping import mapping_text
from core.data.mapping.preview import Draft, complete
from core.game.nfg import parse_nfg
from main import main
from tests import lab_files
from tests.experiments import HEADER, as_csv, horse_rows

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = [
    line
    for page in PAGES[1:]
    for line in re.findall(r"^selten-lab (\w.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
]


@pytest.fixture
def named_files(write, tmp_path, monkeypatch):
    """Those that the manual's commands name."""
    monkeypatch.chdir(tmp_path)
    rows = horse_rows(treatments=("partners",), periods=4, subjects=1)
    write(as_csv([(*row, f"pay {row[1]}") for row in rows], f"{HEADER},pay"))
    write(lab_files.MARKET, "game.nfg")
    session = write(lab_files.ztree_text(lab_files.session()), "session.xls")
    draft = complete(Draft((session,), parse_nfg(lab_files.MARKET, "market")))
    write(mapping_text(draft.mapping), "session.mapping.json")


@pytest.mark.parametrize("command", [line for line in COMMANDS if line.startswith("host")])
def test_a_host_takes_the_options(command):
    """It is not run, since it would listen on the network."""
    parser = command_parser("host")
    host.add_options(parser)
    assert parser.parse_args(shlex.split(command, comments=True)[1:]).record.suffix == ".class"


@pytest.mark.parametrize("command", [line for line in COMMANDS if not line.startswith("host")])
def test_a_command_prints_a_table(command, named_files, capsys):
    words = shlex.split(command, comments=True)
    assert ">" not in words  # Windows PowerShell would write UTF-16
    assert main(words) == 0
    saved = "--output" in words and Path(words[words.index("--output") + 1]).read_text("utf-8")
    header, first, *_ = (saved or capsys.readouterr().out).splitlines()
    assert 0 < header.count(",") <= first.count(",")


def test_the_printed_basins_are_the_commands(capsys):
    page = (ROOT / "docs" / "strategy-space.md").read_text(encoding="utf-8")
    command, printed = re.search(r"\$ selten-lab (.*?)\n(.*?)```", page, re.DOTALL).groups()
    assert main(command.split()) == 0
    assert capsys.readouterr().out == printed


def test_the_python_example_runs():
    result = doctest.testfile(str(ROOT / "docs" / "commands.md"), False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


def test_the_data_example_loads(write):
    page = (ROOT / "docs" / "data-format.md").read_text(encoding="utf-8")
    table = api.compare(write(re.search(r"```csv\n(.*?)```", page, re.DOTALL)[1]))
    assert "Choices read as counts out of 100 of R." in table.attrs["notes"]


def test_every_public_name_is_listed():
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`core\.api\.(\w+)`", page)) == set(api.__all__)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+)", page.read_text(encoding="utf-8"))
    assert not [target for target in targets if not (page.parent / target).exists()]
