"""A report's commands, run as they are printed, give its numbers."""

import csv
import random
import shlex
import subprocess
from base64 import b64decode
from contextlib import suppress
from dataclasses import replace
from html.parser import HTMLParser
from itertools import product
from math import isfinite
from pathlib import Path

import pytest

from core.analysis.msd import Scoring
from core.data.formats.lab_files import read_lab_files
from core.data.mapping.importing import import_files
from core.data.mapping.mapping import Filter, Mapping, Meaning
from core.data.mapping.preview import Draft, complete
from core.data.show_of_hands import hands_experiment
from core.fitting import estimates, models
from core.fitting.exact import estimate
from core.fitting.mixture.kinds import find_kinds
from core.fitting.ranking import rank_models
from core.game.library import load_game
from core.game.nfg import parse_nfg
from core.jobs import last
from core.rules.registry import RULES
from core.scenario.opening import open_files
from core.scenario.requests import request_of, shown_study, study_of
from core.scenario.scenario import Scenario
from core.tables import report_fits
from core.tables.command_text import command_lines
from core.tables.report import make_report, report_html
from core.tables.report_commands import Commands
from core.teaching.classroom.data import class_experiment
from main import main
from tests import lab_files
from tests.classes import Hall
from tests.number_games import number_game

DILEMMA = parse_nfg(lab_files.SYMMETRIC, "dilemma")
ODD = '-Jo\'s "$5" <b>'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.files, self.commands, self.texts, self.tags = {}, [], [], []
        self.line = None
        self.feed(html)
        self.text = "|".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag == "code":
            self.line = ""
        if "download" in (own := dict(attributes)):
            self.files[own["download"]] = b64decode(own["href"].partition(",")[2])

    def handle_data(self, text):
        if self.line is not None:
            self.line += text
        elif text.strip():
            self.texts.append(text.strip())

    def handle_endtag(self, tag):
        if tag == "code":
            self.commands += [] if self.texts[-1].endswith("(in PowerShell)") else [self.line]
            self.line = None


@pytest.fixture(autouse=True)
def few_models(monkeypatch, tmp_path):
    monkeypatch.setattr(models, "RULES", {"reinforcement": models.RULES["reinforcement"]})
    monkeypatch.setattr(report_fits, "_LEADING", 2)
    monkeypatch.setattr(estimates, "RESAMPLES", 20)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def reproduced(capsys, tmp_path):
    def run(line):
        program, *words = shlex.split(line)
        code, (out, err) = main(words), capsys.readouterr()
        assert (program, code) == ("selten-lab", 0), err
        numbers = []
        for cell in (cell for row in csv.reader(out.splitlines()) for cell in row):
            with suppress(ValueError):
                numbers.append(float(cell))
        return numbers

    def reproduced(scenario, *finished):
        report = make_report(scenario, report_fits.Finished(*finished))
        page = Page(html := report_html(report))
        assert tmp_path.name not in html
        assert "b" not in page.tags
        for name, content in page.files.items():
            Path(name).write_bytes(content)
        if page.commands[0].startswith("selten-lab convert"):
            assert not run(page.commands[0])
        parts = [part for section in report.sections for part in section.parts if part.table]
        lines = [line for line in page.commands if not line.startswith("selten-lab convert")]
        for part, line in zip(parts, lines, strict=True):
            table, printed = part.table, iter(run(line))
            for row, cells in enumerate(table.cells):
                texts = (table.text(row, at) for at in range(len(cells)))
                assert "|".join(filter(None, texts)) in page.text
                for cell in () if " equilibria" in line else cells:
                    if not isinstance(cell, str) and isfinite(cell):  # the next that is printed
                        assert any(abs(cell - number) < 1e-9 for number in printed), (line, cells)
        return page

    return reproduced


def lab_file(name, choice, treatments=("A",), groups=2, size=2, encoding="utf-8"):
    """Six periods of four subjects a group, after a trial round."""
    dice, lines = random.Random(1), ["Arm;Section;Round;Seat;Name;Pair;Pick;Kind;Trial;Half;Payoff"]
    for arm, group, period in product(treatments, range(groups), range(7)):
        for at, seat in enumerate(dice.sample(range(4), 4)):
            who = "bot" if seat == 3 else "human"
            row = arm, group, period, seat, f"Zoë {seat}", at // size, choice(dice), who, period < 1
            lines.append(";".join(map(str, (*row, 1 + (period > 3), 17 + at))))
    Path(name).write_text("\n".join(lines), encoding=encoding)
    return Path(name).resolve()


def imported(path, game, counts=None, **more):
    fields = "treatment", "group", "period", "subject", "match", "choice", "who"
    titles = "Arm", "Section", "Round", "Seat", "Pair", "Pick", "Kind"
    columns = {field: (title,) for field, title in zip(fields, titles, strict=True)}
    mapping = Mapping("", columns, (Filter("Trial", "True", keep=False),), **more)
    mapping = replace(mapping.with_sources("payoff", ("Payoff",)), payoffs="other-units")
    result = import_files(read_lab_files([path], mapping.encoding), mapping, game, counts)
    assert not result.problems
    return replace(Scenario.of(game), counts=counts).with_experiment(result.experiment)


def test_from_a_raw_file_with_settings_of_ones_own(reproduced):
    path = lab_file("Jo's lab; day 1.csv", lambda d: d.randrange(40), groups=5, encoding="cp1252")
    scenario = imported(path, DILEMMA, "Cooperate", small_counts=True, encoding="cp1252")
    scenario = replace(scenario, seed=7, experiment=scenario.experiment.scoring("anyone"))
    scenario = replace(scenario, scoring=Scoring("mean", 4, "subject", "sum", 5))
    scenario = scenario.with_setting("step", 1 / 30).with_setting("values", 1.0)
    page = reproduced(scenario.with_view_settings("fit", initial="uniform", anchor="off"))
    assert "|where Trial is True|20|" in page.text
    assert "|period|Round|" in page.text
    assert (
        "4-period means per subject, summed over blocks, of which the shortest has 2" in page.text
    )
    assert "Zoë" not in page.text
    assert "bots" not in page.text.partition("|Method|")[2]


def test_treatments_with_their_own_games(reproduced):
    path = lab_file("lab.csv", lambda dice: dice.choice("ccdd?"), ("low pay", ODD))
    meanings = Meaning("c", "Cooperate"), Meaning("d", "Defect"), Meaning("?", "")
    scenario = imported(path, DILEMMA, actions=meanings).with_own_games(True)
    scenario = scenario.with_selection(treatment=scenario.experiment.treatments[1])
    stale = find_kinds(study_of(scenario), ("qre", "uniform"))  # of the game before the edit
    scenario = scenario.with_payoff(0, 0, 6).with_scoring(block=2)
    scenario = scenario.with_selection(level=("half", "2")).with_view_settings("fit", pooled=True)
    ranking = last(rank_models(shown_study(scenario)))
    fit = estimate(shown_study(scenario, "msd"), "reinforcement", "msd")
    kinds = find_kinds(study_of(scenario), ("reinforcement", "habit"), 2)
    scenario = scenario.with_view_settings("kinds", models=kinds.models, count=2)
    scenario = replace(scenario.with_view_settings("fit", mixture=True), seed=7)
    page = reproduced(scenario.with_scoring(block=10), [ranking], [fit], [kinds, stale])
    fitted = [line for line in page.commands if line.split()[1] in ("fit", "rank", "mixture")]
    assert all("--seed 7" in line for line in fitted)
    assert sum("--mixture reinforcement habit" in line for line in fitted) == 3
    assert page.text.count("|Mixture of kinds|") >= 2
    for title in ("Ranking by held-out treatments", "Pooled estimates of Reinforcement"):
        assert f"|{title}, half: 2|" in page.text
    assert (
        sum(line.startswith("selten-lab mixture") and "habit" in line for line in page.commands)
        == 2
    )
    assert {"report-game-1.efg", "report-game-2.efg"} < page.files.keys()
    assert load_game("report-game-1.efg") == DILEMMA != load_game("report-game-2.efg")
    missing = sum("?" in line and "False" in line for line in path.read_text().splitlines())
    assert f"|without a choice|{missing}|" in page.text
    assert "MSD of the means over all 6 periods, per group" in page.text
    for untrue in ("10-period", "fifty", "95%", "role's"):
        assert untrue not in page.text


def test_a_mixture_among_the_leading_models_has_no_estimates_there(reproduced, monkeypatch):
    monkeypatch.setattr(report_fits, "_LEADING", 99)
    scenario = imported(lab_file("lab.csv", lambda d: d.choice(("Cooperate", "Defect"))), DILEMMA)
    scenario = scenario.with_view_settings("kinds", models=("reinforcement", "habit"))
    page = reproduced(scenario.with_view_settings("fit", mixture=True))
    assert "|Mixture of kinds|" in page.text.partition("|Estimates of the leading models|")[0]


def test_a_game_that_was_edited_since_its_payoffs_were_checked(write, capsys):
    rows = [f"{t},{s},1,Cooperate,3" for t, s in product((1, 2), (1, 2))]
    path = write("\n".join(["period,subject,match,choice,payoff", *rows]))
    checked = complete(Draft((path,), DILEMMA)).imported.experiment
    assert "payoff" in checked.factors
    start = Scenario.of(DILEMMA)
    for scenario in (start.with_experiment(checked), open_files(start, [path]).applied_to(start)):
        edited = scenario.with_payoff(0, 0, 4)
        commands = Commands(edited)
        for file in commands.attachments:
            Path(file.name).write_bytes(file.content)
        for command in filter(None, (commands.convert, commands.analyse(request_of(edited)))):
            assert main(list(command)) == 0, capsys.readouterr().err


def test_a_game_of_numbers_in_one_group(reproduced):
    game = number_game("a * min(own, others_min) - own", 4, 1, 3, a=2.5)
    page = reproduced(
        imported(lab_file("n.csv", lambda d: d.randint(1, 3), groups=1, size=4), game)
    )
    assert "payoff = a * min(own, others_min) - own\nwhere a = 2.5" in page.text
    assert "|Miss|" in page.text
    assert "of the groups" not in page.text


def test_a_file_in_the_data_format_without_matches(reproduced, write):
    rows = [f"{t},Zoë {s},{(s * t) % 3 / 2}" for t, s in product(range(1, 4), range(4))]
    path = write("\n".join(["period,subject,choice", *rows]), "-x.csv", "cp1252")
    start = Scenario.of(DILEMMA)
    page = reproduced(open_files(start, [path], encoding="cp1252").applied_to(start))
    assert "report-data.json" not in page.files
    assert "Zoë" not in page.text


def test_data_that_is_in_no_file_comes_with_the_report(reproduced):
    models.RULES["impulse-response"] = RULES["impulse-response"]  # a scenario names it as a kind
    room = Hall(DILEMMA, 4, rehearsal=True, periods=3).rehearse().room
    hands = hands_experiment(DILEMMA, ((9, 3), (7, 5), (2, 10)))
    for data in (class_experiment(room), hands):
        page = reproduced(Scenario.of(DILEMMA).with_experiment(data))
        assert "report-data.json" in page.files


def test_a_shell_hands_over_every_word_as_it_is():
    words = ("a b", ODD, "it's", "$HOME", "`x`", "5%!", "a,b;c", "", "\\", "=x", "~", "*", "“é”")
    for word in words:
        (_, line), *_ = command_lines((word,))
        script = f"selten-lab() {{ printf '%s' \"$#:$1\"; }}; {line}"
        assert subprocess.check_output(["bash", "-c", script]).decode() == f"1:{word}"
    assert command_lines(("a b", "it's")) == [("", 'selten-lab "a b" "it\'s"')]
    assert command_lines(("it's $5",))[1] == ("PowerShell", "selten-lab 'it''s $5'")
