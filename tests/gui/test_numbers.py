"""The file of each view's numbers, against the commands and against closed forms."""

import csv
import io
from dataclasses import replace
from math import inf

import pytest
from PySide6.QtWidgets import QFileDialog

from core.commands.run import run_command
from core.data.loading import load_experiment
from core.game.efg import parse_efg
from core.game.writing import efg_text
from core.scenario.paper import exhibits
from core.scenario.pinning import pin_of, with_pin
from core.scenario.scenario import Scenario
from core.teaching.play.session import Session, Setup
from gui.app import wait_until_idle
from tests import games
from tests.experiments import as_csv, horse_rows

ACTION = ("player", "infoset", "action")


@pytest.fixture
def saved(window, tmp_path):
    def saved(view, settings=None, **changes):
        window.store.edit(view=view, **changes)
        if settings:
            window.store.edit_view(view, **settings)
        wait_until_idle(window)
        (path := tmp_path / "numbers.csv").unlink(missing_ok=True)
        window.exports.save_numbers(path)
        wait_until_idle(window)
        assert window.error.message.text() == ""
        return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))

    return saved


@pytest.fixture
def printed(capsys):
    def printed(line):
        command, *arguments = line.split()
        run_command(command, arguments)
        rows = csv.DictReader(io.StringIO(capsys.readouterr().out))
        return where(rows, action="R")

    return printed


def where(rows, **wanted):
    found = [row for row in rows if all(row[name] == cell for name, cell in wanted.items())]
    assert found
    return found


def cells(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def floats(rows, name):
    return [float(row[name]) for row in rows]


def test_paths_are_those_of_the_command_to_the_last_digit(saved, printed):
    rows = saved("paths", rule="payoff-matching", beside=("mixed",), periods=30)
    names = ("period", *ACTION, "probability")
    for rule in ("payoff-matching", "mixed"):
        expected = printed(f"simulate --rule {rule} --periods 30")
        assert cells(where(rows, rule=rule), *names) == cells(expected, *names)
    sets = [row for row in rows if " set " in row["series"]]
    names = (*ACTION, "low", "high")
    assert cells(sets, *names) == cells(printed("equilibria"), *names)


def test_payoffs_outcomes_bands_subjects_and_pins(window, saved):
    payoffs = floats(where(saved("paths", measure="payoffs"), period="1"), "payoff")
    chances = floats(where(saved("paths", measure="outcomes"), period="1"), "probability")
    assert sorted(chances) == [1 / 8, 1 / 8, 1 / 4, 1 / 4, 1 / 4]
    assert payoffs == pytest.approx(games.HORSE.payoff_table @ chances)
    rows = saved("paths", measure="probabilities", rule="stochastic-reinforcement", periods=20)
    for row in where(rows, period="20"):
        assert float(row["low"]) < float(row["probability"]) < float(row["high"])
    before = cells(where(rows, series="simulated"), "period", "probability")
    scenario = window.store.scenario
    window.store.set(with_pin(scenario, pin_of(scenario, scenario.runs)).with_start_mode("spread"))
    rows = saved("paths", rule="mixed")
    assert cells(where(rows, series="pinned 1"), "period", "probability") == before
    mean, *subjects = floats(where(rows, rule="mixed", period="7", player="2"), "probability")
    assert (len(set(subjects)), mean) == (3, pytest.approx(sum(subjects) / 3))


def test_by_hand_keeps_a_hidden_period_hidden(window, saved, printed):
    saved("hand")
    window.playback.go_to(4)
    names, rule = ("period", *ACTION, "probability"), window.store.scenario.rule
    for predicting, periods in ((False, 5), (True, 4)):
        expected = printed(f"simulate --rule {rule} --periods {periods}")
        assert cells(saved("hand", {"predicting": predicting}), *names) == cells(expected, *names)


def test_trembles_levels_and_the_branch_are_those_of_the_commands(saved, printed):
    rows, names = saved("equilibria", {"shown": "trembles"}), (*ACTION, "low", "high")
    for size in ("0.2", "0.001", "0.0"):
        expected = printed(f"equilibria --tremble {size}")
        assert cells(where(rows, tremble=size), *names) == cells(expected, *names)
    assert saved("levels", {"highest": 9}) == printed("levels --max 9")
    rows, names = saved("qre", {"lam": 2.5}), ("lambda", *ACTION, "probability")
    along = cells(where(rows, series="branch"), *names)[:-3]  # the last point is the plot's edge
    assert len(along) > 30
    assert along == cells(printed("qre"), *names)[: len(along)]
    for series, lam in (("chosen", 2.5), ("limit", inf)):
        expected = printed(f"qre --lambda {lam}")
        assert cells(where(rows, series=series), *names) == cells(expected, *names)


def test_the_space_holds_the_path_and_each_map(window, saved, printed):
    axes = [f"player {player} infoset 1 R" for player in "123"]
    path = printed(f"simulate --rule {window.store.scenario.rule} --periods 250")
    rows = saved("space", {"shading": "replies", "axis": 2, "level": 0.5})
    drawn = cells(where(rows, series="Impulse response"), *axes)
    assert [p for point in drawn for p in point] == [row["probability"] for row in path]
    for row in where(rows, series="Map")[::7]:
        # Player 3 gets 2 from R after player 1's L, and 1 from L after R and L.
        p, q, _ = (float(row[axis]) for axis in axes)
        gain = 2 * (1 - p) - p * (1 - q)
        assert row["best response of player 3 infoset 1"] == "LR"[gain > 0]
    for row in where(saved("space", {"shading": "motion"}), series="Map"):
        assert round(abs(float(row[f"change of {axes[0]}"])), 12) in (0, 0.01)
    ends = where(saved("space", {"shading": "ends", "level": 0.0}), series="Map")
    corner = where(ends, **dict(zip(axes, ("1.0", "1.0", "0.0"), strict=True)))
    assert cells(corner, "end", "steps") == [("perfect", "0")]


def test_payoff_plots(saved):
    rows, table = saved("payoffs", {"pair": (0, 2)}), games.HORSE.payoff_table
    outcomes = where(rows, series="outcome")
    assert [floats(outcomes, "x"), floats(outcomes, "y")] == table[[0, 2]].tolist()
    assert set(cells(where(rows, series="frontier"), "x", "y")) <= set(cells(outcomes, "x", "y"))
    rows = saved("payoffs", {"shown": "first-mover"})
    # After L for certain, player 3 takes the better of the two outcomes there.
    best = max(range(2), key=lambda leaf: table[2, leaf])
    at_zero = where(rows, series="replies", p="0.0")
    assert floats(at_zero, "low") == floats(at_zero, "high") == table[:, best].tolist()


def test_observed_means_are_those_of_the_file(window, saved, write):
    text = as_csv(horse_rows(periods=9))  # the second group has ten
    data = load_experiment([write(text)], games.HORSE)
    window.store.set(window.store.scenario.with_experiment(data).with_selection(each_group=True))
    rows, given = saved("data"), list(csv.DictReader(io.StringIO(text)))
    assert "data" not in rows[0]
    assert {row["rule"] for row in rows} == {"", window.store.scenario.rule}
    for row in where(rows, series="observed"):
        own = where(given, treatment=row["treatment"], group=row["group"], role=row["player"])
        own = where(own, period=str(round(float(row["period"]))))  # too short for blocks
        mean = sum(floats(own, "choice")) / len(own) / 100
        assert float(row["probability"]) == pytest.approx(mean)


def test_every_exhibit_has_numbers_and_synthetic_ones_are_marked(window, saved):
    window.open_sample()
    wait_until_idle(window)
    for view, settings, own in (
        ("data", None, {}),
        ("space", None, {"series": "Synthetic data"}),
        ("payoffs", None, {"series": "observed"}),
        ("levels", {"shown": "mixture"}, {"source": "data"}),
        ("analysis", None, {"source": "data"}),
    ):
        rows = saved(view, settings)
        assert where(rows, data="synthetic") == where(rows, **own), view
    (estimate,) = where(saved("qre"), data="synthetic")
    assert float(estimate["low"]) <= float(estimate["lambda"]) < float(estimate["high"])
    for exhibit in exhibits():
        window.store.set(exhibit.shown_in(window.store.scenario.with_scoring(runs=2)))
        assert saved(window.store.scenario.view), exhibit.title


def test_an_analysis_gives_means_of_its_dots(window, saved):
    window.open_sample()
    wait_until_idle(window)
    rows = where(saved("analysis", {"table": "outcomes"}), source="data")
    assert sum(floats(where(rows, panel=rows[0]["panel"]), "value")) == pytest.approx(1)
    window.store.set(window.store.scenario.with_scoring(runs=2))
    rows = where(saved("analysis", {"table": "msd"}), source="data")
    mean, *dots = floats(where(rows, panel=rows[0]["panel"], category=rows[0]["category"]), "value")
    assert mean == pytest.approx(sum(dots) / len(dots))


def test_a_played_period_pays_what_its_histogram_says(saved):
    session = Session.begin(games.HORSE, Setup(pay="average")).with_choice((30, 70))
    rows = saved("play", {"session": session, "setting_up": False})
    points = games.HORSE.payoff_table[0] @ floats(rows, "plays") / 100
    assert set(cells(rows, "against")) == {("synthetic bots",)}
    assert (sum(floats(rows, "sampled")), float(rows[0]["points"])) == (1, pytest.approx(points))


def test_a_label_is_no_formula(window, saved):
    game = parse_efg(efg_text(games.HORSE).replace('"R"', '"=1+1"'), "a.efg")
    window.store.set(replace(Scenario.of(game), counts="=1+1"))
    assert set(cells(saved("levels"), "action")) == {("'=1+1",)}


@pytest.mark.qt_log_ignore("propagateSizeHints")
def test_the_menu_saves_or_says_why_not(window, tmp_path):
    for view in ("data", "play"):
        window.store.edit(view=view)
        window.messages.dismiss()
        window.commands["Numbers as CSV…"].trigger()
        assert "plots nothing" in window.error.message.text()
    window.store.edit(view="paths")
    wait_until_idle(window)
    window.commands["Numbers as CSV…"].trigger()
    dialog = window.findChild(QFileDialog)
    dialog.selectFile(str(tmp_path / "mine"))
    dialog.accept()
    window.exports.save_numbers(tmp_path / "nowhere" / "a.csv")
    wait_until_idle(window)
    assert (tmp_path / "mine.csv").read_text("utf-8-sig").startswith("series,rule,period,")
    assert "cannot be saved" in window.error.message.text()


def test_an_unfinished_plot_is_said_to_be_so(window, qtbot, tmp_path):
    window.store.edit(periods=1_000_000, rule="stochastic-reinforcement")
    qtbot.waitUntil(lambda: window.views["paths"].simulated.simulation.periods == 1_000_000)
    window.results.cancel()
    window.exports.save_numbers(tmp_path / "a.csv")
    wait_until_idle(window)
    assert window.error.message.text().startswith("a.csv holds only what was plotted so far")
