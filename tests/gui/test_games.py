import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from benchmarks.inputs import write_tree
from core.game.library import GAMES, load_game
from gui import theme
from gui.app import wait_until_idle
from gui.dialogs.library import Library
from tests.games import HORSE
from tests.gui.gestures import drop
from tests.gui.test_access import faults


def show(window, name):
    window.store.set(window.store.scenario.with_game(load_game(name)))


def test_the_library_opens_a_game_by_keyboard(window):
    window.commands["Game library…"].trigger()
    library = window.findChild(Library)
    assert library.heading.text() == HORSE.title
    assert not faults(library)
    picture = library.gallery.item(1).icon().pixmap(library.gallery.iconSize()).toImage()
    assert len({picture.pixel(x, picture.height() // 2) for x in range(picture.width())}) > 3
    assert picture.pixelColor(0, 0).name() == theme.GROUND.lower()
    library.gallery.setFocus()
    QTest.keyClicks(library.gallery, "sta")
    assert library.source.text().startswith("Aumann")
    QTest.keyClick(library.gallery, Qt.Key.Key_Return)
    wait_until_idle(window)
    assert window.store.scenario.game == load_game("stag-hunt")
    window.games.show_library()
    library = window.findChild(Library)
    QTest.keyClick(library.gallery, Qt.Key.Key_Right)
    QTest.keyClick(library.gallery, Qt.Key.Key_Escape)
    wait_until_idle(window)
    assert window.findChild(Library) is None
    assert window.store.scenario.game == load_game("stag-hunt")


@pytest.mark.parametrize("suffix", ["efg", "nfg"])
def test_a_game_is_saved_in_the_chosen_format(window, tmp_path, suffix):
    show(window, "chicken")
    dialog = window.games.ask()
    dialog.filterSelected.emit(next(kind for kind in dialog.nameFilters() if suffix in kind))
    dialog.selectFile(str(tmp_path / "mine"))
    dialog.accept()
    wait_until_idle(window)
    assert load_game(tmp_path / f"mine.{suffix}") == load_game("chicken")


def test_another_suffix_is_refused(window, tmp_path):
    window.games.save_to(tmp_path / "mine.txt")
    wait_until_idle(window)
    assert window.error.isVisible()
    assert not (tmp_path / "mine.txt").exists()


def test_only_the_papers_game_links_to_the_differences(window):
    for name in ("trust", "horse"):
        show(window, name)
        for view in ("paths", "equilibria", "qre"):
            window.store.edit(view=view)
            assert window.view.link.isVisible() == (name == "horse")


def test_every_view_opens_on_each_kind_of_game(window):
    failures = []
    window.results.failed.connect(failures.append)
    for name in ("absent-minded-driver", "beer-quiche", "selten-3", "shapley", "trust"):
        show(window, name)
        for view in window.views:
            window.store.edit(view=view)
            wait_until_idle(window)
            assert (name, view, failures, window.size()) == (name, view, [], theme.BASE_SIZE)


def test_a_tree_of_several_screens_opens_as_a_whole(window, tmp_path):
    drop(window, write_tree(tmp_path / "tree.efg", 6))
    assert window.game_pane.canvas.size() == window.game_pane.viewport.viewport().size()


def test_another_game_closes_data_in_plain_words(window, write):
    rows = "".join(f"1,{role},{role},L\n" for role in (1, 2, 3))
    drop(window, write(f"period,subject,role,choice\n{rows}"))
    drop(window, GAMES / "trust.efg")
    assert window.error.message.text().endswith("not of this game. Edit › Undo goes back.")
    window.store.undo()
    assert window.store.scenario.experiment.game == HORSE
