import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtWidgets import QLineEdit

from core.api import compare
from core.rules.registry import PAPER_RULES, RULES
from gui import theme
from gui.app import wait_until_idle
from tests import games
from tests.experiments import HEADER, as_csv, horse_rows
from tests.gui.gestures import click, click_tabs, drop, enter, file_dialog, has_colour, pick, place

ROWS = [(*row, ("low", "high")[row[1] % 2]) for row in horse_rows(groups=3)]


@pytest.fixture
def path(write):
    return write(as_csv(ROWS, HEADER + ",pay"))


@pytest.fixture
def view(window, path):
    drop(window.views["paths"].grid.plots[0], path)
    return window.views["data"]


def msds(table):
    return np.array([row[1:] for row in table.rows.table.cells])


def cell(table, row, column=0):
    return table.visualRect(table.rows.index(row, column)).center()


def test_an_empty_view_says_what_to_do(window):
    click_tabs(window, "data")
    assert window.views["data"].open_button.isVisible()
    assert window.views["data"].sample_button.isVisible()


def test_a_dropped_file_shows_the_commands_numbers_with_minima_marked(view, path):
    msd = compare(path, rules=PAPER_RULES).msd.to_numpy().reshape(6, -1)[:3]
    assert view.isVisible()
    assert view.table.rows.names == ["1", "2", "3", "Mean", "# min"]
    assert_allclose(msds(view.table)[:4], [*msd, msd.mean(axis=0)])
    for row, fits in enumerate(msd):
        for column, fit in enumerate(fits, 1):
            corner = view.table.visualRect(view.table.rows.index(row, column)).adjusted(5, 3, 0, 0)
            colour = view.table.viewport().grab().toImage().pixelColor(corner.topLeft()).name()
            assert (colour == theme.MARKED) == (fit == fits.min())
    assert "counts out of 100 of R" in view.reading.text()
    assert view.badge.isHidden()


def test_a_click_on_a_row_shows_that_group_solid_and_its_replay_dashed(view):
    click(view.table.viewport(), cell(view.table, 1))
    plot = view.grid.plots[0]
    observed = np.mean([r[6] for r in ROWS if r[:2] == ("A", 2) and r[4] == 3 and r[2] <= 10]) / 100
    assert (plot.figure.title, view.group.currentText()) == ("Group 2", "Group 2")
    assert [line.dashed for line in plot.figure.lines] == [False] * 3 + [True] * 3
    assert plot.figure.lines[2].y[0] == pytest.approx(observed)
    assert has_colour(plot, place(plot, 5.5, observed), theme.PLAYERS[2])
    click(view.table.viewport(), cell(view.table, 3))
    assert plot.figure.title == "Mean of 3 groups"


def test_treatment_factor_and_small_multiples(view, window):
    pick(view.treatment, "B")
    pick(view.level, "pay: high")
    assert view.table.rows.names[:-2] == ["1", "3"]
    pick(view.group, "All, side by side")
    assert view.multiples.count == 2
    click(chart := view.multiples.chart, chart.cells[1][0].center().toPoint())
    assert view.grid.plots[0].figure.title == "Group 3"
    assert window.transport.position.text() == "Period 1 of 25"


def test_the_msd_variant_is_computed_and_labelled(view, window, path):
    pick(window.parameters.variant, "Per subject, summed over blocks")
    enter(window.parameters.block, "5")
    assert view.variant.text().startswith("MSD of 5-period means per subject, summed over blocks")
    msd = compare(path, per="subject", over_blocks="sum", block=5).msd
    assert msds(view.table)[0, 0] == pytest.approx(msd[0])


def test_several_files_by_the_menu(window, write, qtbot):
    first, second = (write(as_csv(horse_rows(treatments=[name])), f"{name}.csv") for name in "AB")
    window.commands["Open…"].trigger()
    qtbot.waitUntil(file_dialog(window).isVisible)
    file_dialog(window).setDirectory(str(first.parent))
    file_dialog(window).findChild(QLineEdit, "fileNameEdit").setText(
        f'"{first.name}" "{second.name}"'
    )
    file_dialog(window).accept()
    wait_until_idle(window)
    assert window.store.scenario.experiment.treatments == ("A", "B")


def test_pure_first_choices_start_at_their_mean_and_explain_another_start(window, write):
    rows = [(*row[:6], ("Stay", "Help")[row[6] % 2]) for row in ROWS]
    drop(window.game_pane, write(as_csv(rows)), write(games.VOLUNTEERS, "game.efg"))
    view = window.views["data"]
    assert view.notice.isHidden()
    assert "Start: the role's mean first choice." in view.variant.text()
    pick(window.parameters.initial, "Each subject's first choice")
    assert "some rules stay for ever" in view.notice.message.text()
    click(view.other_starts["uniform"])
    assert view.notice.isHidden()
    assert window.parameters.initial.currentText() == "Uniform play"


def test_data_without_matches_shows_its_reading_or_why_it_has_none(window, write):
    header = HEADER.replace("match,", "")
    drop(window.game_pane, write(as_csv([(*r[:5], r[6]) for r in ROWS], header)))
    assert "everyone against everyone" in window.views["data"].reading.text()
    assert window.views["data"].notice.isHidden()
    # Player 2 has a row only where player 1 went right, and player 3 only where left.
    roles = {(subject, 1): "LLLRRR"[subject] for subject in range(6)}
    roles |= {(6 + at, 2 + at // 3): "R" for at in range(6)}
    made = [("A", 1, period, *seat, move) for period in (1, 2) for seat, move in roles.items()]
    drop(window.game_pane, write(as_csv(made, header), "made.csv"))
    assert window.views["data"].notice.message.text().startswith("Replay is off.")
    assert [line.dashed for line in window.views["data"].grid.plots[0].figure.lines] == [False] * 3


def test_the_sample_is_marked_wherever_it_shows(window):
    window.commands["Open sample"].trigger()
    wait_until_idle(window)
    view = window.views["data"]
    assert view.badge.isVisible()
    assert len(view.table.rows.names) == 18 + 2
    texts = (window.windowTitle(), window.game_pane.caption.text(), view.table_title.text())
    assert all("synthetic" in text.lower() for text in (*texts, view.treatment.currentText()))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "bad.csv",
            HEADER + "\nA,1,1,1,<b>9</b>,1,0",
            'bad.csv, line 2, column "role": unknown role "<b>9',
        ),
        ("bad.efg", games.POKER[:-3], "bad.efg, line 12: the file ends"),
    ],
)
def test_a_wrong_file_gets_a_message_and_what_was_open_stays(
    view, window, write, name, text, message
):
    before, fits = window.store.scenario, window.views["data"].compared
    drop(view.table, write(text, name))
    assert window.error.isVisible()
    assert window.error.message.text().startswith(message)
    assert window.store.scenario is before
    assert window.views["data"].compared is fits


def test_data_is_read_again_for_another_counted_action_or_game(view, window, write):
    observed = view.grid.plots[0].figure.lines[0].y
    click(window.parameters.fold)
    pick(window.parameters.counts, "L")
    assert view.grid.plots[0].figure.axis.title == "Probability of L"
    assert_allclose(view.grid.plots[0].figure.lines[0].y, observed)
    drop(view.table, write(games.POKER, "poker.efg"))
    assert window.store.scenario.experiment is None
    assert window.error.message.text().startswith("The data was closed")


def test_the_table_gains_the_rules_in_use_up_to_six(view, window, path):
    pick(window.parameters.rule, "EWA")
    assert view.table.rows.rules == (*PAPER_RULES, "ewa")
    assert_allclose(msds(view.table)[:3, -1], compare(path, rules=["ewa"]).msd[:3])
    window.store.set(window.store.scenario.with_scoring(runs=2))
    for action in window.parameters.beside.values():
        action.trigger()
    wait_until_idle(window)
    assert set(view.table.rows.rules) == set(window.store.scenario.rules)
    assert sum(action.isChecked() for action in window.parameters.beside.values()) == 6 < len(RULES)


def test_short_data_is_drawn_by_period_and_scored_by_block(window, write):
    path = write(as_csv(horse_rows(groups=1, periods=10)))
    drop(window.views["paths"].grid.plots[0], path)
    assert [len(line.y) for line in window.views["data"].grid.plots[0].figure.lines] == [10] * 6
    assert_allclose(msds(window.views["data"].table)[0], compare(path).msd[:4])


def test_with_many_lines_every_player_is_drawn_and_exported(window, write):
    words = [f"w{number}" for number in range(30)]
    game = write(games.simultaneous_text(words, lambda pair: (int(pair[0] == pair[1]), 0)), "g.efg")
    rows = [(period, role, role, "w29") for period in (1, 2) for role in (1, 2)]
    window.open([game, write(as_csv(rows, "period,subject,role,choice"))])
    wait_until_idle(window)
    view = window.views["data"]
    assert {"P1: Observed", "P2: Observed"} <= {chart.heat.title for chart in view.heats.maps}
    window.store.set(window.store.scenario.with_selection(each_group=True))
    wait_until_idle(window)
    drawn = {line.series.label for line in view.multiples.chart.cells[0][1].lines}
    assert {"P1: w29", "P2: w29"} <= drawn
    assert "24 of 60" in view.variant.text()
    table = view.numbers()
    player, action = map(table.columns.index, ("player", "action"))
    assert len({(row[player], row[action]) for row in table.rows}) == 60
