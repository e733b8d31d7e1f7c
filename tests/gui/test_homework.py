import re

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from core.game.library import load_game
from core.scenario.scenario import Scenario
from gui.app import wait_until_idle
from tests.gui.gestures import click, enter
from tests.gui.test_export import pdf_pages


def opened(window):
    window.commands["Homework…"].trigger()
    wait_until_idle(window)
    return window.homework.dialog


def save(window, push, path):
    click(push)
    asking = next(each for each in window.findChildren(QFileDialog) if each.isVisible())
    asking.filesSelected.emit([str(path)])
    asking.reject()
    wait_until_idle(window)


def test_each_name_gets_a_sheet_as_text_and_the_key_follows_it(window, tmp_path):
    dialog = opened(window)
    assert not dialog.tasks["tree"].isEnabled()
    assert "no subgame" in dialog.reasons["tree"].text()
    dialog.names.setPlainText("<b>Zoë</b> & $x$\n\nBo\tLi")
    save(window, dialog.sheets, tmp_path / "sheets.pdf")
    save(window, dialog.key, tmp_path / "key.pdf")
    pages, key = pdf_pages(tmp_path / "sheets.pdf"), "".join(pdf_pages(tmp_path / "key.pdf"))
    firsts = [at for at, page in enumerate(pages) if "Selten'shorse" in page]
    assert len(firsts) == 2
    assert firsts[1] % 2 == 0
    assert "Sheet1:<b>Zoë</b>&$x$" in pages[0]
    assert "3,2,2" in pages[0]
    assert "Sheet2:BoLi" in pages[firsts[1]]
    start = re.search(r"Player1L(0\.\d)R", "".join(pages[firsts[1] :]))[1]
    assert re.search(rf"Sheet2,BoLiWho.*?Player1L{start}0\.\d{{3}}0\.\d{{3}}R", key)
    assert "0to1/4" in key
    assert "0to1/4" not in "".join(pages)


def test_the_tasks_follow_the_game_and_the_names_stay(window):
    dialog = opened(window)
    dialog.names.setPlainText("Ann")
    dialog.tasks["equilibria"].click()
    dialog.reject()
    window.store.switch_to(Scenario.of(load_game("centipede")))
    assignment = opened(window).assignment
    assert (assignment.tasks, assignment.names) == (("periods", "tree"), ("Ann",))


def test_stopping_or_a_bad_folder_leaves_the_old_file(window, tmp_path, qtbot):
    dialog, path = opened(window), tmp_path / "sheets.pdf"
    path.write_text("old")
    for stage in ("Working out", "Setting the pages"):
        window.homework.save_sheets(path)
        qtbot.waitUntil(lambda stage=stage: stage in dialog.status.text(), timeout=30_000)
        assert not dialog.sheets.isEnabled()
        click(dialog.stop)
        assert path.read_text() == "old"
    dialog.students.setValue(1)
    save(window, dialog.sheets, tmp_path / "missing" / "sheets.pdf")
    assert "cannot be saved" in dialog.error.message.text()
    assert dialog.sheets.isEnabled()


def predict(view, *texts):
    for field, text in zip(view.prediction.fields, texts, strict=False):
        enter(field, text)


def test_a_run_ends_with_a_score_and_its_recurring_slip_to_hand_in(window, tmp_path):
    window.show_view("hand")
    wait_until_idle(window)
    view = window.view
    click(view.predict)
    # From halves, player 1 has a tie. In both periods player 2 steps to L, and player 3 to R.
    predict(view, "0.5", "0.51", "0.51")
    click(view.prediction.go)
    predict(view, "", "0.5", "0.52")
    window.playback.go_to(1)
    wait_until_idle(window)
    predict(view, "0.5", "0.49", "0.51")  # a second try
    click(view.prediction.end)
    assert [(each.title, each.lead) for each in view.pane.sections] == [
        ("Score", "3 of 6 right, for periods 2 and 3."),
        ("2 times", "You stepped in the wrong direction, for periods 2 and 3."),
    ]
    view.score.name.setText("Zoë")
    save(window, view.score.save, tmp_path / "score.txt")
    text = (tmp_path / "score.txt").read_text(encoding="utf-8")
    for part in ("Name: Zoë", "3 of 6 right", "Left blank: 1.", "Impulse response (step 0.01"):
        assert part in text
    assert "Period 2, Player 2: R: 0.51, wrong, it is 0.49 (stepped in the wrong" in text
    run = window.store.scenario.hand.run
    window.documents.save_to(tmp_path / "work.json")
    wait_until_idle(window)
    click(view.score.restart)
    assert view.prediction.end.isHidden()
    window.open([tmp_path / "work.json"])
    wait_until_idle(window)
    assert window.store.scenario.hand.run == run


def test_the_last_period_ends_a_run_in_a_game_of_numbers(window):
    window.store.switch_to(Scenario.of(load_game("eleven-twenty")))
    window.store.edit(view="hand", periods=1)
    wait_until_idle(window)
    view = window.view
    click(view.predict)
    click(view.prediction.go)
    QTest.keyClick(view.prediction.go, Qt.Key.Key_Return)
    wait_until_idle(window)
    assert view.pane.sections[0].lead == f"0 of {len(view.working.asked)} right, for period 2."
