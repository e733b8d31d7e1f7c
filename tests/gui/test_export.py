import re
import threading
import zlib
from dataclasses import replace
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from core.errors import InputError
from core.game.action_sets import InfoSet
from core.game.library import load_game
from core.game.tree import Game, Node, Outcome
from core.scenario.lesson import Lesson, Scene, Work
from core.scenario.scenario import Scenario
from gui import theme
from gui.app import wait_until_idle
from gui.export import animation, formats
from gui.export.picture import MARK
from gui.widgets.table import TableCells
from tests.gui.gestures import file_dialog
from tests.lessons.captions import shipped

SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = r"\input{x} 50% $_&# é <b>"


def words(path):
    return ["".join(text.itertext()) for text in ElementTree.parse(path).iter(f"{SVG}text")]


def pdf_pages(path):
    """Each page's text without its spaces, read through the fonts' own tables."""
    parts = dict(re.findall(rb"(\d+) 0 obj(.*?)endobj", path.read_bytes(), re.S))

    def stream(number):
        body = re.search(rb"stream\r?\n(.*)endstream", parts[number], re.S)[1]
        return zlib.decompress(body) if body.startswith(b"x") else body

    def letters(font):
        table = stream(re.search(rb"/ToUnicode (\d+)", parts[font])[1])
        found = {}
        for low, high, to in re.findall(rb"^<(\w+)> <(\w+)> (\[.*?\]|<\w+>)", table, re.S | re.M):
            codes = [int(code, 16) for code in re.findall(rb"<(\w+)>", to)]
            for at, glyph in enumerate(range(int(low, 16), int(high, 16) + 1)):
                found[glyph] = chr(codes[at] if len(codes) > 1 else codes[0] + at)
        return found

    pages = []
    for contents in re.findall(rb"/Contents (\d+) 0 R", b"".join(parts.values())):
        text = ""
        for font, run in re.findall(rb"/F(\d+) \S+ Tf(.*?)ET\n", stream(contents), re.S):
            table = letters(font)
            text += "".join(table[int(glyph, 16)] for glyph in re.findall(rb"<(\w+)> Tj", run))
        pages.append("".join(text.split()))
    return pages


def fan(leaves, name="move"):
    moves = tuple(f"{name}{at}" for at in range(leaves))
    ends = (Node(outcome=Outcome(move, (at,))) for at, move in enumerate(moves))
    root = Node(tuple(range(1, leaves + 1)), 0)
    return Game(name, ("One",), (InfoSet(0, 1, "", moves),), (root, *ends))


def show(window, scenario=None, **changes):
    window.store.set(replace(scenario or window.store.scenario, **changes))
    wait_until_idle(window)


@pytest.mark.usefixtures("few_models")
def test_every_view_is_vectors_and_text_and_marks_synthetic_data(window, tmp_path):
    window.open_sample()
    wait_until_idle(window)
    for name in window.views:
        show(window, view=name)
        svg, pdf, size = tmp_path / "view.svg", tmp_path / "view.pdf", window.view.size()
        window.exports.save_plot(svg)
        window.exports.save_plot(pdf)
        window.writer.wait()
        assert window.view.size() == size
        only_says_why_not = name in ("steps", "responses", "kinds")  # for the horse, unasked
        assert len(words(svg)) > (2 if only_says_why_not else 10)
        assert ("<image" in svg.read_text()) == (name == "space")
        assert (b"/Subtype /Image" in pdf.read_bytes()) == (name == "space")
        assert not {"Copy", "LaTeX", "Log scale"} & set(words(svg))
        marked = name in ("space", "payoffs", "qre", "data", "analysis", "fit", "kinds")
        assert (MARK in words(svg)) == marked, name
        assert not marked or "Syntheticdata" in pdf_pages(pdf)[0]


@pytest.mark.parametrize(
    ("game", "view", "word"), [("chicken", "responses", "(1/3, 1/3)"), ("shapley", "space", "C")]
)
def test_curves_and_triangles_are_vectors_and_text(window, tmp_path, game, view, word):
    show(window, Scenario.of(load_game(game)), view=view)
    window.exports.save_plot(svg := tmp_path / "view.svg")
    window.writer.wait()
    assert word in words(svg)
    assert "<image" not in svg.read_text()


def test_the_tree_of_synthetic_play_is_marked(window, tmp_path):
    window.open_sample()
    wait_until_idle(window)
    show(window, view="data")
    window.exports.save_tree(tmp_path / "tree.svg")
    window.exports.save_tikz(tmp_path / "tree.tex")
    window.writer.wait()
    assert MARK in words(tmp_path / "tree.svg")
    assert MARK in (tmp_path / "tree.tex").read_text()


@pytest.mark.parametrize("view", ["paths", "equilibria"])
def test_a_dark_window_exports_what_a_light_one_does(window, tmp_path, view):
    def pixels():
        wait_until_idle(window)
        window.exports.save_plot(tmp_path / "plot.png")
        wait_until_idle(window)
        with Image.open(tmp_path / "plot.png") as picture:
            return np.array(picture)

    show(window, view=view)
    light = pixels()
    window.themes.show("dark")
    try:
        wait_until_idle(window)
        before = window.view.grab().toImage()
        assert np.array_equal(pixels(), light)
        assert window.view.grab().toImage() == before
        assert theme.NAME == "dark"
    finally:
        window.themes.show("light")


def test_the_clipboard_gets_the_picture_of_the_png(window, tmp_path):
    window.commands["Copy the tree"].trigger()
    window.exports.save_tree(tmp_path / "tree.png")
    wait_until_idle(window)
    QApplication.clipboard().image().save(str(tmp_path / "copied.png"))
    QApplication.clipboard().clear()
    with Image.open(tmp_path / "tree.png") as saved, Image.open(tmp_path / "copied.png") as copied:
        assert np.array_equal(saved.convert("RGB"), copied.convert("RGB"))


def test_a_png_is_packed_by_a_worker_that_closing_waits_for(window, tmp_path, monkeypatch, qtbot):
    threads, pack = [], formats.png

    def watched(*parts):
        threads.append(threading.current_thread())
        return pack(*parts)

    monkeypatch.setattr("gui.actions.exports.png", watched)
    window.exports.save_tree(tmp_path / "missing" / "tree.png")
    wait_until_idle(window)
    assert "tree.png: cannot be saved" in window.error.message.text()
    window.exports.save_tree(tmp_path / "tree.png")
    qtbot.waitUntil(lambda: len(threads) == 2)
    window.close()
    assert threading.main_thread() not in threads
    with Image.open(tmp_path / "tree.png") as saved:
        assert saved.text == {"Title": window.store.scenario.game.title}


def test_a_viewer_that_knows_no_clipping_shows_no_black_boxes(themed):
    whole = QRect(0, 0, 40, 30)
    picture = SimpleNamespace(size=whole.size(), layers=lambda: [(QPoint(), whole, lambda _: None)])
    page = QImage(whole.size(), QImage.Format.Format_RGB32)
    page.fill("white")
    viewer = QSvgRenderer(formats.svg(picture, ""))
    with QPainter(page) as painter:
        viewer.render(painter)
    assert viewer.isValid()
    assert page.pixelColor(20, 15).name() == "#ffffff"


def test_each_part_of_an_svg_keeps_its_own_clipping(themed):
    def clipped_to(box):
        def paint(painter):
            painter.setClipRect(box)
            painter.fillRect(QRect(0, 0, 300, 300), Qt.GlobalColor.black)

        return paint

    layers = [
        (QPoint(10, 20), QRect(0, 0, 50, 60), clipped_to(QRect(5, 6, 20, 30))),
        (QPoint(100, 40), QRect(3, 4, 70, 80), clipped_to(QRect(7, 8, 40, 10))),
    ]
    picture = SimpleNamespace(size=QSize(200, 150), layers=lambda: layers)
    root = ElementTree.fromstring(formats.svg(picture, ""))
    shapes = {f"url(#{clip.get('id')})": clip[0] for clip in root.iter(f"{SVG}clipPath")}

    def bounds(shape):
        if shape.tag == f"{SVG}rect":
            return [float(shape.get(name)) for name in ("x", "y", "width", "height")]
        points = np.array(re.findall(r"([\d.]+),([\d.]+)", shape.get("d")), float)
        return [*points.min(axis=0), *np.ptp(points, axis=0)]

    found = [
        (part.get("transform"), [bounds(shapes[name]) for name in names])
        for part in root.findall(f"{SVG}g")
        for names in [dict.fromkeys(g.get("clip-path") for g in part.findall(".//*[@clip-path]"))]
    ]
    assert found == [
        ("translate(10,20)", [[0, 0, 50, 60], [5, 6, 20, 30]]),
        ("translate(100,40)", [[3, 4, 70, 80], [7, 8, 40, 10]]),
    ]


def test_a_tree_is_whole_though_the_window_scrolls_it(window, tmp_path):
    show(window, Scenario.of(fan(60)))
    window.exports.save_tree(tmp_path / "tree.svg")
    window.writer.wait()
    assert {f"move{at}" for at in range(60)} <= set(words(tmp_path / "tree.svg"))
    show(window, Scenario.of(fan(400)))
    with pytest.raises(InputError, match="400 outcomes, is too large"):
        window.exports.save_tikz(tmp_path / "tree.tex")


def test_a_scrolled_table_is_whole_and_stays_scrolled(window, tmp_path):
    show(window, view="levels")
    window.store.edit_view("levels", highest=30)
    wait_until_idle(window)
    cells = next(table for table in window.view.findChildren(TableCells) if table.isVisible())
    cells.verticalScrollBar().setValue(3)
    before = window.view.grab().toImage()
    window.exports.save_plot(tmp_path / "levels.svg")
    window.writer.wait()
    assert set(map(str, range(31))) <= set(words(tmp_path / "levels.svg"))
    assert window.view.grab().toImage() == before


def test_labels_stay_text(window, tmp_path):
    show(window, Scenario.of(fan(2, HOSTILE + "\x01")))
    window.exports.save_tree(tmp_path / "tree.svg")
    window.writer.wait()
    assert any(text.startswith(HOSTILE) for text in words(tmp_path / "tree.svg"))
    window.exports.save_tikz(tmp_path / "tree.tex")
    window.writer.wait()
    source = (tmp_path / "tree.tex").read_text(encoding="utf-8")
    assert r"\textbackslash{}input\{x\} 50\% \$\_\&\# é" in source
    assert r"\input" not in source


def test_tikz_has_the_horse(window, tmp_path):
    window.exports.save_tikz(tmp_path / "horse.tex")
    window.writer.wait()
    source = re.sub(r"\\textcolor{\w+}{(.*?)}", r"\1", (tmp_path / "horse.tex").read_text())
    assert [source.count(part) for part in ("[branch", "[infoset", "[mover")] == [8, 1, 4]
    for payoffs in ("0, 0, 0", "3, 2, 2", "0, 0, 1", "4, 4, 0", "1, 1, 1"):
        assert payoffs in source


@pytest.mark.parametrize("length", [2, 100, 101, 10**6])
def test_frames_are_bounded_and_span_the_playback(length):
    positions = animation.frame_positions(length)
    assert (positions[0], positions[-1], len(set(positions))) == (1, length, min(length, 100))


def test_a_gif_moves_and_leaves_the_cursor(window, tmp_path, monkeypatch):
    monkeypatch.setattr(animation, "MOST_FRAMES", 5)
    window.playback.go_to(7)
    window.exports.save_animation(tmp_path / "play.gif")
    wait_until_idle(window)
    with Image.open(tmp_path / "play.gif") as gif:
        frames = {frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(gif)}
        assert gif.convert("RGB").getpixel((2, 2)) == (255, 255, 255)
    assert (len(frames), window.playback.period) == (5, 7)


@pytest.mark.parametrize("stop", ["escape", "close"])
def test_a_stopped_gif_leaves_the_old_file(window, tmp_path, qtbot, stop):
    (path := tmp_path / "play.gif").write_text("old")
    window.exports.save_animation(path)
    with pytest.raises(InputError, match="Another export"):
        window.exports.save_animation(path)
    qtbot.waitUntil(lambda: window.runner.activity.done > 0)
    getattr(window, stop)()
    if stop == "close":
        window.quitting.now_button.click()
    wait_until_idle(window)
    assert path.read_text() == "old"


def test_a_handout_has_every_scene_and_leaves_the_work(window, tmp_path):
    scenes = shipped("10-three-theories").scenes[1:4]
    window.store.set_work(Work(scenes[0].scenario, Lesson("Mine", scenes)))
    window.lessons.go_to(1)
    store = window.store
    before = (store.work, store.history.count(), window.playback.period)
    window.exports.save_handout(tmp_path / "handout.pdf")
    wait_until_idle(window)
    text = "".join(pdf_pages(tmp_path / "handout.pdf"))
    for number, scene in enumerate(store.work.lesson.scenes, 1):
        assert "".join(f"{number}.{scene.title}".split()) in text
        assert "".join(scene.caption.split()) in text
    assert (store.work, store.history.count(), window.playback.period) == before


def test_a_long_caption_runs_on_as_plain_text(window, tmp_path):
    scenario = window.store.scenario
    scene = Scene(scenario, HOSTILE, "<i>row</i>\n" * 120, cursor=57)
    window.store.set_work(Work(scenario, Lesson("Mine", (scene,))))
    window.exports.save_handout(tmp_path / "handout.pdf")
    wait_until_idle(window)
    pages = pdf_pages(tmp_path / "handout.pdf")
    assert "period57" in pages[0]
    assert len(pages) > 1
    assert "".join(pages).count("<i>row</i>") == 120


def test_the_menu_saves_and_reports_in_the_banner(window, tmp_path, monkeypatch):
    window.commands["Lesson as a PDF handout…"].trigger()
    assert "needs a lesson" in window.error.message.text()
    for name in ("plot.pdf", "missing/plot.pdf"):
        window.commands["Plot as PDF…"].trigger()
        file_dialog(window).filesSelected.emit([str(tmp_path / name)])
        file_dialog(window).close()
        window.writer.wait()
    assert "Period" in pdf_pages(tmp_path / "plot.pdf")[0]
    assert "plot.pdf: cannot be saved" in window.error.message.text()
    monkeypatch.setattr(animation, "MOST_FRAMES", 2)
    window.exports.save_animation(tmp_path / "missing" / "play.gif")
    wait_until_idle(window)
    assert "play.gif: cannot be saved" in window.error.message.text()


def test_a_histogram_s_long_names_stay_apart(window, tmp_path):
    show(window, Scenario.of(fan(11, "Long outcome ")), view="play")
    window.view.setup.start.click()
    wait_until_idle(window)
    window.exports.save_plot(tmp_path / "play.svg")
    window.writer.wait()
    assert len({word for word in words(tmp_path / "play.svg") if word.startswith("L")}) >= 11
