import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QScrollBar, QSpinBox

from core.api import simulate
from core.game.library import load_game
from core.rules.parameters import Option
from core.scenario.scenario import Scenario
from gui import theme
from gui.app import wait_until_idle
from gui.game.tree.layout import lay_out
from gui.plots.labels import spread_out
from gui.plots.path_plot import places_apart, values_at
from gui.plots.thinning import thinned
from tests import games
from tests.games import HORSE_RULES
from tests.gui.gestures import LEFT, click, drop, enter, has_colour, pick, place, scroll


def plotted(window, panel=0):
    return np.array([line.y for line in window.views["paths"].grid.plots[panel].figure.lines])


def expected(rule, **options):
    return simulate(rule, **options).probability.to_numpy().reshape(-1, 6).T[1::2]


def test_first_launch_paints_the_horse_its_paths_and_both_equilibrium_sets(window):
    plot, strip = window.views["paths"].grid.plots[0], window.views["paths"].grid.strips[0]
    assert window.game_pane.canvas.drawing.layout.is_shape
    for colour, value in zip(theme.PLAYERS, (1, 0.25, 0), strict=False):
        assert has_colour(plot, place(plot, 100, value), colour)
    assert not has_colour(plot, place(plot, 100, 0.6), theme.PLAYERS[1])
    assert "Perfect: (1, 1, 0 to 0.25)" in strip.toolTip()
    assert "Imperfect: (0, 0.3333 to 1, 1)" in strip.toolTip()
    bar = QPoint(strip.width() * 3 // 4, 0)
    assert has_colour(strip, bar + QPoint(0, place(plot, 0, 0.5).y()), theme.PLAYERS[1])
    assert not has_colour(strip, bar + QPoint(0, place(plot, 0, 0.25).y()), theme.PLAYERS[1])


def test_the_paths_follow_a_dragged_start(window):
    slider, plot = window.parameters.starts[1].slider, window.views["paths"].grid.plots[0]
    QTest.mousePress(slider, LEFT, pos=slider.rect().center())
    for share in (0.3, 0.8):
        QTest.mouseMove(slider, QPoint(round(share * slider.width()), 5))
        wait_until_idle(window)
        start = slider.value() / 100
        assert start == pytest.approx(share, abs=0.04)
        path = expected("impulse-response", start=[0.5, start, 0.5])
        assert_allclose(plotted(window), path)
        assert has_colour(plot, place(plot, 12, path[1, 11]), theme.PLAYERS[1])
    QTest.mouseRelease(slider, LEFT)


def test_a_press_anywhere_on_a_slider_takes_hold_of_the_handle(window):
    slider = window.parameters.starts[1].slider
    for x in range(slider.width() // 2 - 20, slider.width() // 2 + 20):
        for y in (0, slider.height() // 2):
            slider.setValue(50)
            QTest.mousePress(slider, LEFT, pos=QPoint(x, y))
            assert slider.isSliderDown()
            assert slider.value() / 100 * slider.width() == pytest.approx(x, abs=12)
            QTest.mouseRelease(slider, LEFT, pos=QPoint(x, y))
            assert not slider.isSliderDown()


@pytest.mark.parametrize("rule", HORSE_RULES.values(), ids=HORSE_RULES)
def test_each_rule_brings_its_words_parameters_and_paths(window, rule):
    panel = window.parameters
    pick(panel.rule, rule.title)
    assert (panel.sentence.text(), panel.equation.text()) == (rule.sentence, rule.equation)
    shown = [name for name, field in panel.settings.items() if field.isVisible()]
    assert shown == [p.name for p in rule.parameters if not isinstance(p, Option)]
    enter(panel.settings[shown[0]].field, "0,5")
    assert_allclose(plotted(window), expected(rule.name, settings={shown[0]: 0.5}, runs=100))
    assert (
        window.views["paths"].grid.plots[0].figure.lines[0].band is not None
    ) == rule.draws_actions


def test_a_wrong_number_is_refused_and_the_message_goes_with_the_next_good_one(window):
    field = window.parameters.starts[0].field
    enter(field, "1.5")
    assert "1.5 is outside its range" in window.error.message.text()
    assert (field.text(), plotted(window)[0, 0]) == ("0.50", 0.5)
    enter(field, "1/4")
    assert window.error.isHidden()
    assert plotted(window)[0, 0] == 0.25


def test_spread_starts_make_strangers_and_partners_differ(window):
    panel = window.parameters
    pick(panel.start_mode, "Spread by the seed")
    click(panel.fold)
    enter(panel.seed, "4")
    strangers = plotted(window)
    pick(panel.matching, "Partners")
    assert not np.allclose(plotted(window), strangers)
    options = {"subjects": 3, "spread": 0.5, "seed": 4, "matching": "partners"}
    assert_allclose(plotted(window), expected("impulse-response", **options))


def test_each_subject_can_have_a_start(window):
    panel = window.parameters
    pick(panel.start_mode, "Per subject")
    pick(panel.subject, "Subject 2")
    enter(panel.starts[2].field, "0.8")
    assert window.views["paths"].grid.plots[0].figure.lines[2].crowd[:, 0].tolist() == [
        0.5,
        0.8,
        0.5,
    ]
    pick(panel.subject, "Subject 1")
    assert panel.starts[2].field.text() == "0.50"


def test_rules_side_by_side_share_their_zoom(window):
    for name in ("mixed", "reinforcement"):
        window.parameters.beside[name].trigger()
    wait_until_idle(window)
    first, _, third = plots = window.views["paths"].grid.plots
    assert [plot.figure.title for plot in plots] == ["Impulse response", "Reinforcement", "Mixed"]
    assert_allclose(plotted(window, 2), expected("mixed"))
    scroll(first, place(first, 100, 0.5), 3)
    assert first.is_zoomed
    assert_allclose(third.ranges, first.ranges)
    click(window.workspace.reset_zoom_button)
    assert not any(plot.is_zoomed for plot in plots)
    window.parameters.beside["mixed"].trigger()
    wait_until_idle(window)
    assert [plot.isVisible() for plot in plots] == [True, True, False]


def test_payoffs_and_outcomes(window):
    click(window.views["paths"].measures["payoffs"])
    assert plotted(window)[:, [0, -1]].T.tolist() == [[1.5, 1.25, 0.875], [1, 1, 1]]
    click(window.views["paths"].measures["outcomes"])
    assert plotted(window)[:, 0].tolist() == [0.25, 0.25, 0.125, 0.125, 0.25]


def test_the_read_out_follows_the_pointer(window):
    plot = window.views["paths"].grid.plots[0]
    before = plot.grab().toImage()
    QTest.mouseMove(plot.viewport(), place(plot, 50, 0.3))
    QTest.qWait(50)
    assert plot.grab().toImage() != before
    assert [text for *_, text in values_at(plot.figure, 49).rows] == ["0.9800", "0.0100", "0.4900"]


def test_one_cursor_moves_the_tree_and_the_plot(window, qtbot):
    bar, plot, tree = (
        window.transport,
        window.views["paths"].grid.plots[0],
        window.game_pane.canvas.drawing,
    )
    head, first_hoof = games.HORSE.leaves[-1], games.HORSE.leaves[0]
    click(plot.viewport(), place(plot, 100, 0.6))
    assert (plot.period, bar.scrubber.value()) == (100, 100)
    assert [tree.share(leaf) for leaf in games.HORSE.leaves] == ["0%", "0%", "75%", "0%", "25%"]
    assert tree.branch_width(head) > 2 * tree.branch_width(first_hoof)
    for control, period in ((bar.forward, 101), (bar.back, 100), (bar.end, 250), (bar.rewind, 1)):
        click(control)
        assert window.game_pane.caption.text() == f"Impulse response, period {period}"
    pick(bar.speed, "0.25×")
    click(bar.play)
    qtbot.waitUntil(lambda: plot.period > 1)
    click(bar.play)
    assert not window.playback.playing
    pick(bar.speed, "1000×")
    click(bar.play)
    qtbot.waitUntil(lambda: bar.play.text() == "Play")
    assert (plot.period, tree.share(head)) == (250, "100%")


def test_the_other_horse_keeps_its_shape_and_can_count_r(window, write):
    drop(window.game_pane, write(games.HORSE_R_FIRST, "other.efg"))
    assert window.game_pane.canvas.drawing.layout.is_shape
    assert_allclose(1 - plotted(window), expected("impulse-response"))
    click(window.parameters.fold)
    pick(window.parameters.counts, "R")
    assert_allclose(plotted(window), expected("impulse-response"))


@pytest.mark.parametrize(
    "text",
    [
        games.POKER,
        games.rock_paper_scissors(),
        games.simultaneous_text(range(30), lambda pair: pair),
        'EFG 2 R "<b>One action" { "<i>A" "B" } p "" 1 1 "" { "<s>" } 0 t "" 0',
    ],
    ids=["poker", "three actions", "large", "one action"],
)
def test_other_games_draw_on_every_scale(window, write, text):
    drop(window.views["paths"], write(text, "game.efg"))
    assert window.store.scenario.game == games.game(text)
    for measure, choice in window.views["paths"].measures.items():
        click(choice)
        window.grab()
        curves = window.views["paths"].simulated.paths[0].curves[measure].mean
        if window.view.distributions.isVisible():
            for chart in window.view.distributions.maps:
                assert_allclose(chart.heat.shaded.shares, curves)
            continue
        for line in window.views["paths"].grid.plots[0].figure.lines:
            assert_allclose(line.y, curves[line.series.row])
    assert window.error.isHidden()


@pytest.mark.parametrize("seed", range(10))
def test_the_automatic_layout_gives_each_node_its_own_place(seed):
    tree = games.random_game(seed)
    layout = lay_out(tree)
    assert len(set(map(tuple, layout.places))) == len(tree.nodes)
    assert (layout.places[1:, 0] > layout.places[layout.parents[1:], 0]).all()


def test_every_control_has_a_name_and_a_tip(window):
    for kind in (QAbstractButton, QAbstractSlider, QComboBox, QSpinBox):
        for control in window.centralWidget().findChildren(kind):
            if control.isVisible() and not isinstance(control, QScrollBar):
                assert control.accessibleName()
                assert control.toolTip()


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_nothing_needs_scrolling_at_a_projectors_size(window, size):
    window.resize(*size)
    QTest.qWait(100)
    assert window.size().toTuple() == size
    assert not [bar for bar in window.findChildren(QScrollBar) if bar.isVisible()]


def test_space_plays(window, qtbot):
    qtbot.waitUntil(window.isActiveWindow)
    QTest.keyClick(window.transport.scrubber, Qt.Key.Key_Space)
    assert window.playback.playing


def test_thinning_keeps_the_ends_and_every_spike():
    y = np.zeros(100_003)
    y[[17, 50_000, 100_001]] = (1, -1, 2)
    kept = thinned(y, -5, 10**6, 300)
    assert len(kept) <= 304
    assert {0, 17, 50_000, 100_001, 100_002} <= set(kept.tolist())


@pytest.mark.parametrize("most", [4, 300, 5000])
def test_thinning_a_long_read_only_line_keeps_each_stretchs_peak_and_trough(most):
    y = np.random.default_rng(0).normal(size=300_000)
    y.flags.writeable = False
    kept = thinned(y, 0, len(y), most)
    for stretch in np.split(np.arange(len(y)), most // 2):
        values = y[stretch]
        assert np.isin(stretch[[values.argmin(), values.argmax()]], kept).all()
    assert len(kept) <= most + 4


def test_labels_keep_their_order_and_distance():
    assert spread_out([100, 0, 100, 2], 10, 0, 100) == [90, 0, 100, 10]


def test_the_read_out_comes_back_after_a_drag(window):
    plot, native = window.view.grid.plots[0], window.windowHandle()
    start, end = (plot.mapTo(window, plot.rect().center() + QPoint(by, 0)) for by in (-60, 0))
    QTest.mousePress(native, LEFT, pos=start)
    QTest.mouseMove(native, end)
    wait_until_idle(window)
    dragging = window.screen().grabWindow(window.winId()).toImage()
    QTest.mouseRelease(native, LEFT, pos=end)
    wait_until_idle(window)
    assert window.screen().grabWindow(window.winId()).toImage() != dragging


def test_so_far_ends_lines_and_heat_maps_at_the_cursor(window):
    view, whole = window.view, plotted(window)
    click(view.so_far)
    for period in (30, 12):
        window.playback.go_to(period)
        wait_until_idle(window)
        assert_allclose(plotted(window), whole[:, :period])
    plot = view.grid.plots[0]
    assert not has_colour(plot, place(plot, 100, 0.25), theme.PLAYERS[1])
    window.store.set(window.store.scenario.with_game(load_game("guessing")))
    window.playback.go_to(7)
    wait_until_idle(window)
    assert view.distributions.maps[0].heat.shaded.shares.shape[1] == 7


@pytest.mark.parametrize(
    ("name", "rule", "is_rounded"),
    [
        ("public-goods", "impulse-response", True),
        ("rock-paper-scissors", "mixed", True),
        ("public-goods", "replicator", False),
        ("horse", "impulse-response", False),
    ],
)
def test_a_uniform_start_that_shows_uneven_is_explained(window, name, rule, is_rounded):
    window.store.set(Scenario.of(load_game(name)))
    window.store.edit(rule=rule, periods=2)
    wait_until_idle(window)
    first = window.view.simulated.paths[0].curves["probabilities"].mean[:, 0]
    assert (np.ptp(first) > 1e-9) == is_rounded
    assert ("rounds the start to whole steps of 0.01" in window.view.caption.text()) == is_rounded


def test_the_mean_number_has_a_line_for_each_player_who_differs(window):
    window.store.set(Scenario.of(load_game("weakest-link")).with_population(mode="spread"))
    window.store.edit(rule="replicator", measure="outcomes", periods=5)
    wait_until_idle(window)
    (line,) = window.view.grid.plots[0].figure.lines
    scenario = window.store.scenario
    starts = scenario.population.starts(scenario.game, (scenario.seed,))
    assert_allclose(line.crowd[:, 0], np.arange(1, 8) @ starts)
    assert_allclose(line.crowd.mean(axis=0), line.y)
    assert "Thin lines are the 6 players" in window.view.caption.text()
    table = window.view.numbers()
    rows = [dict(zip(table.columns, cells, strict=True)) for cells in table.cells]
    for name, drawn in [
        ("simulated", line.y),
        *((f"subject {n + 1}", line.crowd[n]) for n in range(6)),
    ]:
        assert_allclose([row["mean"] for row in rows if row["series"] == name], drawn)
    assert len(rows) == 7 * 5


def test_a_marker_moves_to_where_its_line_is_alone():
    level, parting = np.zeros(100), np.where(np.arange(1, 101) > 40, 1.0, 0.0)
    stops = np.array([10.0, 35.0, 80.0])
    assert places_apart(level, [parting], stops, 20, 0.05).tolist() == [10, 41, 80]
