import pytest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QPushButton

from core.data.mapping.mapping import read_mapping
from core.tables.report import make_report, report_html
from core.tables.report_data import mapping_table
from core.tables.report_fits import Finished
from gui.app import wait_until_idle
from gui.dialogs.encodings import EncodingDialog
from tests.core.data.test_web_forms import HEADER as FORM_HEADER
from tests.core.data.test_web_forms import ROWS as FORM_ROWS
from tests.experiments import as_csv, horse_rows
from tests.gui.gestures import drop, file_dialog
from tests.lab_files import MARKET, session, ztree_text

NAMES = ("Ann", "Bo", "Cy")


def choose(window, choice, text):
    choice.setCurrentIndex(choice.findText(text))
    assert choice.currentText() == text
    wait_until_idle(window)


def picker(dialog, name):
    boxes = (box for row in dialog.form.columns.choices for box in row if box.isVisible())
    return next(box for box in boxes if box.accessibleName() == name)


def dropped(window, *paths):
    drop(window.tabs, *paths)
    wait_until_idle(window)
    return window.importing.dialog


@pytest.fixture
def files(write):
    return write(ztree_text(session()), "monday.xls"), write(MARKET, "market.nfg")


def test_a_ztree_file_reaches_an_overlay_through_the_dialog(window, files):
    dialog = dropped(window, files[0])
    assert dialog.isVisible()
    assert not window.error.isVisible()
    assert not dialog.load.isEnabled()
    assert "Say what each value means" in dialog.preview.verdict.message.text()
    dialog.open_game(files[1])
    wait_until_idle(window)
    assert dialog.preview.summary.text().startswith("32 rows, 8 subjects, 2 groups, 4 periods")
    for control in (*dialog.findChildren(QComboBox), *dialog.findChildren(QPushButton)):
        assert not control.isVisible() or (control.toolTip() and control.accessibleName())
    dialog.load.click()
    wait_until_idle(window)
    assert window.store.scenario.game.title == "Market"
    assert window.views["data"].isVisible()
    assert window.views["data"].compared.comparison.experiment.name == "monday.xls"
    taken = mapping_table(window.store.scenario.experiment).rows
    assert {("period", "Period"), ("subject", "Subject")} <= set(taken)


def test_edits_show_at_once_and_come_back_for_the_next_such_file(window, files, write, tmp_path):
    dialog = dropped(window, *files)
    dialog.form.add_filter.click()
    wait_until_idle(window)
    for choice, text in zip(dialog.form.filters.choices[1], ("Period", "is not", "4"), strict=True):
        choose(window, choice, text)
    choose(window, dialog.form.meanings.choices[2][0], "no choice: leave the row out")
    frame = session().query("Period != 4 and not (Type == 1 and Choice == 1)")
    assert dialog.preview.result.model().rowCount() == len(frame)
    mapping = dialog.draft.mapping
    dialog.save_mapping(tmp_path / "mine.json")
    window.writer.wait()
    assert read_mapping(tmp_path / "mine.json") == mapping
    dialog.reject()
    assert window.store.scenario.experiment is None
    again = dropped(window, write(ztree_text(session(1)), "tuesday.xls"), files[1])
    assert (again.draft.mapping, again.mappings.currentText()) == (mapping, "mine.json")
    again.reject()
    other = write(ztree_text(session().assign(More=1)), "other.xls")
    assert len(dropped(window, other, files[1]).draft.mapping.filters) == 1


def test_the_user_chooses_the_encoding(window, write):
    text = as_csv([(f"Zürich {row[0]}", *row[1:]) for row in horse_rows()])
    dialog = dropped(window, write(text, encoding="cp1252"))
    assert "not UTF-8" in dialog.preview.verdict.message.text()
    choose(window, dialog.encoding, "Western (Windows)")
    dialog.load.click()
    wait_until_idle(window)
    assert window.store.scenario.experiment.treatments[0].startswith("Zürich ")


def test_no_dialog_for_the_data_format_or_where_nobody_can_answer(window, write, files):
    assert dropped(window, write(as_csv(horse_rows()).replace(",", ";"))) is None
    assert window.store.scenario.experiment
    window.is_attended = False
    assert dropped(window, files[0]) is None
    assert "z-Tree" in window.error.message.text()


def test_only_a_mapping_that_was_saved_is_offered(window, files, tmp_path):
    dialog = dropped(window, *files)
    dialog.save_mapping(tmp_path / "missing" / "bad.json")
    window.writer.wait()
    assert "cannot be saved" in dialog.preview.verdict.message.text()
    assert (dialog.mappings.findText("bad.json"), window.settings["mappings"]) == (-1, None)
    dialog.save_mapping(tmp_path / "good.json")
    window.writer.wait()
    assert dialog.preview.verdict.isHidden()
    assert (dialog.mappings.currentText(), dialog.status.text()) == ("good.json", "Saved good.json")


def test_the_file_dialog_does_not_offer_the_last_file_again(window, files):
    window.documents.ask_for_files()
    file_dialog(window).findChild(QLineEdit).setText(str(files[1]))
    file_dialog(window).accept()
    wait_until_idle(window)
    assert window.store.scenario.game.title == "Market"
    window.importing.ask()
    assert str(files[1]) not in file_dialog(window).selectedFiles()
    file_dialog(window).reject()


def test_the_user_chooses_a_games_encoding_in_the_window_and_in_the_dialog(window, write, files):
    def answer(parent, name):
        (question,) = [d for d in parent.findChildren(EncodingDialog) if d.isVisible()]
        assert "line 1: this is not UTF-8" in question.cause.text()
        choose(window, question.encoding, name)
        question.load.click()
        wait_until_idle(window)

    dropped(window, write(MARKET.replace("Market", "Рынок"), "a.nfg", "cp1251"))
    answer(window, "Cyrillic")
    assert window.store.scenario.game.title == "Рынок"
    dialog = dropped(window, files[0])
    dialog.open_game(write(MARKET.replace("Market", "Marché"), "b.nfg", "cp1252"))
    wait_until_idle(window)
    answer(dialog, "Western (Windows)")
    dialog.load.click()
    wait_until_idle(window)
    assert window.store.scenario.experiment.game.title == "Marché"


def test_each_role_can_be_given_its_own_column(window, write, files):
    rows = ["period,subject,role,choice,x,y"]
    rows += [f"{p},{s},{s},Low,{x},{y}" for p, x, y in ("1ab", "2ba") for s in (1, 2)]
    window.importing.open([write("\n".join(rows))])
    wait_until_idle(window)
    dialog = window.importing.dialog
    dialog.open_game(write(MARKET.replace("Fair", "a").replace("High", "b"), "m.nfg"))
    wait_until_idle(window)
    assert not dialog.load.isEnabled()
    choose(window, dialog.rows, "a subject: a column for each player")
    for player, title in zip(dialog.draft.game.player_names, "xy", strict=True):
        choose(window, picker(dialog, f"Choice of {player}"), title)
    for row, means in zip(dialog.form.meanings.choices[4:], ("Keep", "Sell"), strict=True):
        choose(window, row[0], means)
    choice = dialog.draft.imported.tables[0].columns["choice"]
    assert [choice[row] for row in range(4)] == ["a", "Sell", "b", "Keep"]
    assert dialog.load.isEnabled()


def test_each_move_can_be_given_its_column_which_lights_its_set(window, write):
    path = write("period,subject,role,a,b,c,d\n1,x,1,Pass,,Pass,\n1,y,2,,Pass,,Take\n")
    dialog = dropped(window, path)
    dialog.open_game("centipede")
    wait_until_idle(window)
    choose(window, dialog.rows, "a subject: a column for each move")
    game, pictures = dialog.draft.game, set()
    for index, title in enumerate("acbd"):
        choose(window, picker(dialog, game.mover_name(index)), title)
        assert dialog.preview.picture.lit == (index,)
        (column,) = dialog.preview.source.selectionModel().selectedColumns()
        assert dialog.preview.source.cells.titles[column.column()] == title
        pictures.add(bytes(dialog.preview.picture.grab().toImage().constBits()))
    assert len(pictures) == 4
    choice = dialog.draft.imported.tables[0].columns["choice"]
    assert [choice[row] for row in range(4)] == ["Pass", "Pass", "Pass", "Take"]
    assert dialog.load.isEnabled()


def test_a_remembered_mapping_can_be_deleted(window, files, tmp_path):
    dialog = dropped(window, *files)
    assert not dialog.forget.isVisible()
    dialog.save_mapping(tmp_path / "mine.json")
    window.writer.wait()
    dialog.reject()
    dialog = dropped(window, *files)
    assert dialog.mappings.currentText() == "mine.json"
    dialog.forget.click()
    dialog.reject()
    assert dropped(window, *files).mappings.findText("mine.json") == -1
    assert (tmp_path / "mine.json").exists()


def test_treatments_that_differ_in_case_are_asked_about(window, write):
    dialog = dropped(window, write(as_csv(horse_rows(treatments=("Hl", "hL"), periods=3))))
    assert not dialog.load.isEnabled()
    choose(window, dialog.form.letter_case, "Labels such as Hl and hL differ")
    dialog.load.click()
    wait_until_idle(window)
    assert window.store.scenario.experiment.treatments == ("Hl (1)", "hL (2)")


def test_the_offer_to_keep_columns_goes_with_its_message(window):
    window.messages.offer_to_keep("Personal columns were left out.", pytest.fail)
    QApplication.clipboard().setText("3, 1\t0, 0\n0, 0\t1, 3\n")
    window.commands["Paste"].trigger()
    assert window.error.isVisible()
    assert window.game_pane.shows_table
    assert not window.messages.keep.isVisible()


def test_the_window_offers_to_keep_personal_columns(window, write):
    rows = [(1, name, at + 1, 1, "L", f"{name}@lab.example") for at, name in enumerate(NAMES)]
    window.open([write(as_csv(rows, "period,subject,role,match,choice,contact"))])
    wait_until_idle(window)
    assert '"contact"' in window.messages.banner.message.text()
    assert not window.store.scenario.experiment.factors
    window.messages.keep.click()
    wait_until_idle(window)
    assert list(window.store.scenario.experiment.factors) == ["contact"]
    assert not window.messages.banner.isVisible()
    dialog = dropped(window, write(as_csv(rows, "round,id,role,match,choice,contact"), "lab.csv"))
    assert not dialog.draft.imported.experiment.factors
    dialog.form.personal.click()
    wait_until_idle(window)
    assert dialog.draft.imported.experiment.groups[0].subjects == tuple((x,) for x in NAMES)


def test_a_filter_on_names_under_any_title_is_remembered_without_them(window, write, tmp_path):
    rows = [
        (period, at + 1, at % 3 + 1, at // 3, "L", f"{name} Quill")
        for period in (1, 2)
        for at, name in enumerate(("Ann", "Bo", "Cy", "Di", "Ed", "Flo"))
    ]
    dialog = dropped(window, write(as_csv(rows, "round,id,role,match,choice,Q2")))
    dialog.form.add_filter.click()
    wait_until_idle(window)
    for at, text in enumerate(("Q2", "is not", "Bo Quill")):
        choose(window, dialog.form.filters.choices[0][at], text)
        assert "Q2" in window.settings["mappings"]
        assert "Quill" not in window.settings["mappings"]
    assert dialog.form.filters.choices[0][2].currentText() == "Bo Quill"
    dialog.save_mapping(tmp_path / "m.json")
    dialog.load.click()
    wait_until_idle(window)
    report = report_html(make_report(window.store.scenario, Finished()))
    for text in (window.settings["mappings"], (tmp_path / "m.json").read_text(), report):
        assert "hidden " in text
        assert "Quill" not in text


def test_a_form_loads_and_its_addresses_are_kept_nowhere(window, write, tmp_path):
    dialog = dropped(window, write(as_csv(FORM_ROWS, FORM_HEADER)))
    dialog.form.add_filter.click()
    wait_until_idle(window)
    for at, text in enumerate(("Email Address", "is not")):
        choose(window, dialog.form.filters.choices[0][at], text)
    assert "kim.0@" in dialog.draft.mapping.filters[0].value
    assert dialog.preview.summary.text().startswith("8 rows, 8 subjects, 1 group, 1 period")
    dialog.load.click()
    wait_until_idle(window)
    window.documents.save_to(tmp_path / "class.json")
    wait_until_idle(window)
    scenario = window.store.scenario
    kept = window.settings["mappings"], (tmp_path / "class.json").read_text()
    for text in (*kept, report_html(make_report(scenario, Finished()))):
        assert "Email Address" in text
        assert "kim." not in text
