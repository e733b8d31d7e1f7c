"""A legend never outlives what it explains."""

import pytest
from PySide6.QtWidgets import QApplication

from benchmarks.inputs import write_tree
from core.game.library import load_game
from gui.app import wait_until_idle
from gui.plots.key import Key
from gui.plots.layer import Layer
from gui.theme.drawing import shaped_text
from gui.views.space.legend import LayerSwitch
from tests.experiments import HEADER, as_csv, horse_rows
from tests.gui.gestures import click, drop


def show(window, view, name=None):
    if name:
        window.store.switch_to(window.store.scenario.with_game(load_game(name)))
    window.store.edit(view=view)
    wait_until_idle(window)


def legends():
    kinds = Key | LayerSwitch
    return [
        each for each in QApplication.allWidgets() if isinstance(each, kinds) and each.isVisible()
    ]


def tree_key(window):
    return window.game_pane.key.text() if window.game_pane.key.isVisible() else ""


def test_the_trees_key_names_only_what_the_tree_shows(window):
    show(window, "equilibria")
    assert "[brackets]" in tree_key(window)
    show(window, "equilibria", "trust")
    assert "A box" in tree_key(window)
    assert "[brackets]" not in tree_key(window)
    click(window.game_pane.edit)
    assert tree_key(window) == ""
    show(window, "paths")
    assert tree_key(window) == ""


def test_the_trees_key_goes_with_the_boxes_when_the_tree_is_far_away(window, tmp_path):
    drop(window, write_tree(tmp_path / "tree.efg", 5))
    show(window, "levels")
    assert not [label for label in window.game_pane.canvas.drawing.labels if label.box]
    assert tree_key(window) == ""
    window.game_pane.viewport.zoom_by(4)
    assert "A box" in tree_key(window)


def test_the_space_legend_has_no_entry_for_a_layer_that_draws_nothing(window):
    def entries(name):
        show(window, "space", name)
        return {each.text() for each in legends()}

    full = entries("stag-hunt")
    assert "Pareto efficient" in full
    assert entries("matching-pennies") == full - {"Pareto efficient"}  # every profile is
    assert entries("stag-hunt") == full
    click(window.view.switches["pareto"])
    assert "Pareto efficient" in entries(None)  # or it could not be switched on again
    assert entries("beer-quiche") == set()


def test_the_data_legend_goes_with_the_lines(window, write):
    rows = [(*row, "low" if row[0] == "A" else "high") for row in horse_rows(treatments=("A", "B"))]
    drop(window, write(as_csv(rows, HEADER + ",pay")))
    assert legends() == [window.view.legend]
    window.store.set(window.store.scenario.with_selection(treatment="A", level=("pay", "high")))
    wait_until_idle(window)
    assert legends() == []
    show(window, "data", "trust")
    assert legends() == []


def test_no_legend_stays_behind_its_view(window):
    window.store.edit(beside=("replicator",))
    click(window.view.runs.pin)
    for view in ("paths", "space", "payoffs", "hand", "paths"):
        show(window, view)
        assert all(window.view.isAncestorOf(each) for each in legends())
    assert len(legends()) == 2
    show(window, "paths", "trust")
    assert window.view.runs.key not in legends()


@pytest.mark.parametrize("view", ["paths", "qre", "levels"])
def test_the_names_of_sets_are_not_cut_short_in_plots(window, monkeypatch, view):
    written, write = [], Layer.text

    def spy(layer, x, y, text, font, colour=None, align=0.0, room=None):
        written.append(shaped_text(text, font, None if room is None else int(room))[0].text())
        return write(layer, x, y, text, font, colour, align, room)

    monkeypatch.setattr(Layer, "text", spy)
    show(window, view, "beer-quiche")
    window.grab()
    assert [text for text in written if text.endswith("after quiche: Leave")]
    assert not [text for text in written if "…" in text and text != "Tracing…"]
