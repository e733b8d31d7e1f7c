"""The ways in which authored work could be lost, one by one."""

import json
from dataclasses import replace

import pytest
from PySide6.QtTest import QTest

from core.data.mapping.mapping import Mapping
from core.game.library import GAMES
from core.scenario.file import read_work, work_bytes
from core.scenario.lesson import Work
from core.scenario.scenario import Scenario
from core.teaching.play.session import Session, Setup
from gui.app import wait_until_idle
from gui.state.drafts import MOST_KEPT, Draft, Drafts
from gui.state.saved_mappings import saved_mappings, with_mapping
from tests.games import HORSE
from tests.gui.gestures import click, drop, enter
from tests.lab_files import MARKET, session, ztree_text
from tests.lessons.captions import lesson_path


def run(window, command):
    window.commands[command].trigger()
    wait_until_idle(window)


def make_game(window, payoffs="4, 9"):
    run(window, "New payoff table")
    window.editing.pick(window.store.scenario.game.leaves[0])
    enter(window.editing.inspector.payoffs, payoffs)
    run(window, "Edit the game")
    return window.store.scenario.game


def save(window, path):
    window.documents.save_to(path)
    wait_until_idle(window)


def stored(path):
    return read_work(path).scenario


def restore(window):
    click(window.recovery.restore_button)
    wait_until_idle(window)


def test_a_game_is_offered_after_another_was_opened(launch):
    with launch() as first:
        game = make_game(first)
        drop(first, GAMES / "horse.efg")
    with launch() as second:
        restore(second)
        assert second.store.scenario.game.leaf_payoffs == game.leaf_payoffs


def test_save_does_not_put_a_new_game_over_the_last(window, tmp_path):
    make_game(window)
    save(window, tmp_path / "mine.json")
    make_game(window, "1, 2")
    assert window.store.document.path is None


def test_a_game_edited_in_a_scene_is_kept_and_a_library_game_is_not(launch):
    with launch() as opened:
        drop(opened, lesson_path("04-trembles"))
        drop(opened, GAMES / "centipede.efg")
        run(opened, "Next scene")
        assert not opened.recovery.unsaved_menu.actions()
        opened.game_pane.canvas.editor.entered.emit(0, 0, "77")
        run(opened, "Next scene")
        (copy,) = opened.recovery.unsaved_menu.actions()
        copy.trigger()
        wait_until_idle(opened)
        assert opened.store.scenario.game.leaf_payoffs[0][0] == 77


def test_play_is_kept_with_its_game_when_that_is_edited(launch, unsaved):
    with launch() as opened:
        game = make_game(opened)
        opened.store.edit_view("play", session=Session.begin(game, Setup()).with_choice((30, 70)))
        for payoff in ("5", "6"):
            opened.game_pane.canvas.editor.entered.emit(0, 0, payoff)
    copies = map(stored, unsaved.glob("*.json"))
    playable = {each.game.leaf_payoffs[0]: each.play.session.is_of(each.game) for each in copies}
    assert playable == {(4, 9): True, (6, 9): False}


def test_a_payoff_still_being_typed_is_kept_on_quitting(launch):
    with launch() as first:
        first.activateWindow()
        first.game_pane.canvas.setFocus()
        wait_until_idle(first)
        QTest.keyClick(first.game_pane.canvas, "\r")
        QTest.keyClicks(first.game_pane.canvas.editor, "77")
    with launch() as second:
        restore(second)
        assert second.store.scenario.game.leaf_payoffs[0][0] == 77


def test_authored_copies_and_those_of_version_1_are_never_pushed_out(tmp_path):
    note = {"key": "old", "name": "New game", "path": "", "time": 0, "authored": False}
    (tmp_path / "old.note").write_text(json.dumps(note))
    (tmp_path / "old.json").write_text("")
    drafts = Drafts(tmp_path)
    for time in range(1, 61):
        drafts.write(Draft(str(time), "", "", time, settings_only=time > 30), b"")
    drafts.close()
    assert sorted(d.time for d in drafts.found()) == [*range(31), *range(61 - MOST_KEPT, 61)]


def test_a_copy_can_be_deleted(launch, unsaved):
    with launch() as first:
        make_game(first)
    with launch() as second:
        second.recovery.delete_menu.actions()[0].trigger()
        wait_until_idle(second)
        assert not second.recovery.banner.isVisible()
    assert not list(unsaved.iterdir())


def test_a_copy_that_failed_is_tried_again_though_its_game_was_left(launch, unsaved):
    unsaved.parent.mkdir(parents=True)
    unsaved.write_text("in the way")
    with launch() as first:
        make_game(first)
        drop(first, GAMES / "horse.efg")
        assert not first.close()
        unsaved.unlink()
    (copy,) = unsaved.glob("*.json")
    assert stored(copy).game.leaf_payoffs[0] == (4, 9)


def test_a_home_made_game_has_no_payoffs_to_restore(window, tmp_path):
    make_game(window)
    save(window, tmp_path / "mine.json")
    as_in_version_1 = replace(window.store.scenario, home_made=False)
    (tmp_path / "old.json").write_bytes(work_bytes(Work(as_in_version_1)))
    for name in ("mine.json", "old.json"):
        assert (window.game_pane.title.text(), window.game_pane.restore.isVisible()) == (
            "New game",
            False,
        )
        drop(window, tmp_path / name)
    assert (window.game_pane.title.text(), window.game_pane.restore.isVisible()) == (
        "New game",
        False,
    )
    run(window, "Edit the game")
    click(window.editing.inspector.players.add)
    window.game_pane.canvas.editor.entered.emit(0, 2, "5")
    assert not window.game_pane.restore.isVisible()
    drop(window, GAMES / "horse.efg")
    window.game_pane.canvas.editor.entered.emit(0, 0, "77")
    assert window.game_pane.title.text().endswith(", edited")
    click(window.game_pane.restore)
    assert window.store.scenario.game == HORSE


def test_two_windows_that_save_one_file_keep_both(launch, window, tmp_path):
    save(window, path := tmp_path / "ours.json")
    with launch() as other:
        drop(other, path)
        other.store.edit(seed=1)
        run(other, "Save")
    for seed in (2, 3):
        window.store.edit(seed=seed)
        window.commands["Save"].trigger()
    wait_until_idle(window)
    seeds = {each.name: stored(each).seed for each in tmp_path.glob("*.json")}
    assert seeds == {"ours.json": 1, "ours (2).json": 3}
    assert "saved beside it, as ours (2).json" in window.error.message.text()
    assert window.windowTitle() == "ours (2).json – Selten Lab"


@pytest.mark.parametrize("changed", [False, True])
def test_a_restored_copy_notices_whether_its_file_changed(launch, tmp_path, changed):
    with launch() as first:
        save(first, path := tmp_path / "ours.json")
        first.lessons.add_scene()
    if changed:
        path.write_bytes(work_bytes(Work(replace(Scenario.of(HORSE), seed=8))))
    with launch() as second:
        restore(second)
        run(second, "Save")
    seeds = {each.name: stored(each).seed for each in tmp_path.glob("*.json")}
    assert seeds == ({"ours.json": 8, "ours (2).json": 0} if changed else {"ours.json": 0})


@pytest.mark.parametrize("name", ["play.gif", "handout.pdf"])
def test_quitting_waits_for_an_export(window, tmp_path, qtbot, name):
    window.store.edit(periods=4)
    window.lessons.add_scene()
    exports = window.exports
    (exports.save_animation if name.endswith("gif") else exports.save_handout)(tmp_path / name)
    window.commands["Quit"].trigger()
    assert window.quitting.banner.isVisible()
    qtbot.waitUntil(window.isHidden, timeout=60_000)
    assert (tmp_path / name).stat().st_size > 1000


@pytest.mark.parametrize("way", ["stay", "fail", "cancel", "quit"])
def test_the_other_ends_of_waiting_for_an_export(window, tmp_path, qtbot, way):
    window.store.edit(periods=4)
    path = tmp_path / ("missing/a.gif" if way == "fail" else "a.gif")
    window.exports.save_animation(path)
    assert not window.close()
    buttons = {
        "stay": window.quitting.stay_button,
        "cancel": window.transport.cancel,
        "quit": window.quitting.now_button,
    }
    if way in buttons:
        buttons[way].click()
    wait_until_idle(window)
    assert (window.isVisible(), path.exists()) == (way != "quit", way == "stay")
    qtbot.waitUntil(window.quitting.banner.isHidden)


def test_an_edited_mapping_comes_back_after_a_quit(launch, write):
    files = write(ztree_text(session()), "monday.xls"), write(MARKET, "market.nfg")
    with launch() as first:
        drop(first, *files)
        wait_until_idle(first)
        for _ in range(2):
            click(first.importing.dialog.form.add_filter)
        mapping = first.importing.dialog.draft.mapping
        first.importing.dialog.reject()
    with launch() as second:
        drop(second, *files)
        wait_until_idle(second)
        dialog = second.importing.dialog
        assert dialog.mappings.currentText() == "Unfinished, for monday.xls"
        assert dialog.draft.mapping == mapping
        assert len(saved_mappings(second.settings["mappings"])) == 1
        dialog.reject()


def test_no_mapping_gives_way_to_newer_ones_or_to_one_of_its_name():
    setting = json.dumps({"from a later version": "?"})
    mappings = [Mapping(table=str(number)) for number in range(30)]
    for mapping in mappings:
        setting = with_mapping("As for data.csv", mapping, None, setting)
    assert list(saved_mappings(setting).values()) == mappings[::-1]
    assert json.loads(setting)["from a later version"] == "?"
