"""A lesson as a PDF: each scene's title, picture and caption, and if asked its answer and notes."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from PySide6.QtCore import QSize

from core.errors import InputError
from core.scenario.lesson import Lesson, Scene, Stage
from gui import theme
from gui.export.export_task import Steps
from gui.export.offscreen import OffscreenView
from gui.export.picture import Picture
from gui.export.picture_setup import is_unrolled, unroll, whole_tree, wrap_labels
from gui.export.text_pages import Block, TextPages
from gui.plots.area import PlotArea
from gui.views.catalogue import kind_of
from gui.widgets.text.setting import Passage

# The least room for a tree beside its view, and for each alone.
_TREE_BESIDE, _TREE_ALONE = QSize(370, 420), QSize(620, 400)
_VIEW_BESIDE, _VIEW_ALONE = QSize(790, 560), QSize(1000, 560)
_WIDEST_BESIDE = 520  # a wider tree would leave both too small to read, and stands above the view
_BETWEEN = 16
_LONGEST_LIST = 3  # times the view's height


def _stage(scene: Scene, answered: bool) -> Stage:
    """All that has been shown by then."""
    shown = {scene.stage, scene.stage_when(answered)} - {"text"}
    return "both" if len(shown) > 1 else shown.pop() if shown else "text"


def _remark(text: str) -> Passage:
    return Passage(text, 12, "muted", plain=True, above=0.5)


def _blocks(
    number: int, scene: Scene, pictures: Sequence[Block], answers: bool, notes: bool
) -> list[Block]:
    title = Passage(f"{number}. {scene.title}", 17, "title", plain=True)
    caption = Passage(scene.caption, 14, plain=scene.plain, above=0.3, spacing=0.2)
    # The picture of a text scene belongs to its answer.
    blocks = [title, caption, *pictures] if scene.stage == "text" else [title, *pictures, caption]
    if answers:
        blocks.append(Passage(scene.answer, 14, "answer", above=0.5, spacing=0.2))
    if notes and scene.notes.strip():
        blocks += [_remark("Speaker notes"), Passage(scene.notes, 13, "muted", spacing=0.2)]
    return blocks


class _ScenePictures:
    def __init__(self, scene: Scene, stage: Stage) -> None:
        self._scene, self._stage = scene, stage
        kind = kind_of(scene.scenario.view, scene.scenario.game)
        self._offscreen = OffscreenView(kind, scene.scenario, _VIEW_ALONE)

    def prepare(self) -> Iterator[None]:
        yield from self._offscreen.prepare()
        yield from self._offscreen.show_cursor(self._scene.cursor)

    @contextmanager
    def blocks(self) -> Iterator[list[Block]]:
        view, stage = self._offscreen.view, self._stage
        blocks: list[Block] = []
        beside = []
        with ExitStack() as after:
            if stage != "view":
                moment = view.moment(max(1, min(self._scene.cursor, view.length)))
                least = _TREE_BESIDE if stage == "both" else _TREE_ALONE
                try:
                    pane = after.enter_context(whole_tree(self._scene.scenario, moment, least))
                except InputError as too_large:
                    blocks.append(_remark(str(too_large)))
                else:
                    if stage == "both" and pane.width() <= _WIDEST_BESIDE:
                        beside.append(pane)
                    else:
                        blocks.append(Picture([pane], view.shows_synthetic))
            if stage != "tree":
                view.setContentsMargins(_BETWEEN if beside else 0, 0, 0, 0)
                self._size_view(_VIEW_BESIDE if beside else _VIEW_ALONE)
                blocks.append(Picture([*beside, view], view.shows_synthetic))
                if not is_unrolled(view):
                    blocks.append(_remark("The rest of this list is in the program."))
            yield blocks

    def _size_view(self, size: QSize) -> None:
        self._offscreen.resize(size)
        wrap_labels(self._offscreen)
        for plot in self._offscreen.view.findChildren(PlotArea):
            plot.setMaximumHeight(plot.height())  # so that any more room goes to the lists
        unroll(self._offscreen, QSize(2 * size.width(), _LONGEST_LIST * size.height()))

    def clear_away(self) -> None:
        self._offscreen.clear_away()


def handout(lesson: Lesson, answers: bool = False, notes: bool = False) -> Steps:
    pages = TextPages(lesson.title)
    try:
        for at, scene in enumerate(lesson.scenes):
            with ExitStack() as after:
                pictures: list[Block] = []
                if (stage := _stage(scene, answers)) != "text":
                    made = _ScenePictures(scene, stage)
                    after.callback(made.clear_away)
                    try:
                        for _ in made.prepare():
                            yield at / len(lesson.scenes)
                    except InputError as error:
                        raise InputError(f"No handout was made. Scene {at + 1}: {error}") from error
                    after.enter_context(theme.using("light"))
                    pictures = after.enter_context(made.blocks())
                pages.add(_blocks(at + 1, scene, pictures, answers, notes))
            yield (at + 1) / len(lesson.scenes)
    finally:
        data = pages.close()
    yield data
