from dataclasses import replace

from core.scenario.lesson import Lesson, Scene, Work
from core.scenario.scenario import Scenario
from gui.app import wait_until_idle
from tests.games import HORSE
from tests.gui.gestures import file_dialog
from tests.gui.test_export import fan, pdf_pages


def pages_of(window, path, lesson, entry="Lesson as a PDF handout…"):
    window.store.set_work(Work(window.store.scenario, lesson))
    window.commands[entry].trigger()
    file_dialog(window).filesSelected.emit([str(path)])
    file_dialog(window).close()
    wait_until_idle(window)
    assert window.error.isHidden()
    return pdf_pages(path)


def test_answers_and_notes_are_printed_only_if_asked(window, tmp_path):
    scene = Scene(Scenario.of(HORSE), "Ask", "- **Why** $x$?", answer="Because", notes="Hush")
    lesson = Lesson("Mine", (replace(scene, stage="text", answer_stage="tree"),))
    words = ("•", "Why", "$", "Because", HORSE.title.replace(" ", ""), "Hush")
    for entry, count in (
        ("Lesson as a PDF handout…", 0),
        ("The handout with answers…", 2),
        ("The handout with answers and notes…", 3),
    ):
        (page,) = pages_of(window, tmp_path / f"{count}.pdf", lesson, entry)
        assert [word for word in words if word in page] == ["•", "Why", *words[3 : 3 + count]]


def test_no_tree_and_no_title_is_cut(window, tmp_path):
    def long(word):
        return " ".join(f"{word}{at}" for at in range(40))

    games = replace(HORSE, title=long("game")), replace(fan(45), title="w" * 200), fan(600)
    scenes = [Scene(Scenario.of(game), long("scene"), stage="tree") for game in games]
    scenes[0] = replace(scenes[0], stage="both")
    pages = pages_of(window, tmp_path / "handout.pdf", Lesson(long("lesson"), tuple(scenes)))
    text = "".join(pages)
    assert "…" not in text
    for title in (long("lesson"), *(game.title for game in games[:2])):
        assert title.replace(" ", "") in text
    (page,) = (page for page in pages if "move44" in page)
    assert all(f"move{at}" in page for at in range(45))
    assert f"2.{long('scene')}".replace(" ", "") in page
    assert "600outcomes,istoolargeforonepicture" in text
