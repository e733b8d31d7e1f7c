"""A scene's words: in the bar below its picture, or as a slide."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil

from PySide6.QtCore import QPointF, QSize, QSizeF
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout

from core.scenario.lesson import Scene
from core.scenario.markup import one_line
from gui import theme
from gui.widgets.controls import ShortLabel, button, icon_button, label
from gui.widgets.layouts import fill, row
from gui.widgets.text.box import TextColumn, fit, fit_page
from gui.widgets.text.setting import MOST_ON_SCREEN, Fitted, Passage, maths_problems

_LONGEST_PLAIN = 500  # characters of a plain caption, in the bar
_TALLEST = 0.3  # the share of the window's height for the words in the bar
_LEAST_HEIGHT = 46  # two lines, so that the picture above does not jump from scene to scene


def bar_passages(scene: Scene, answered: bool) -> list[Passage]:
    """A held-back answer keeps its room, so that the picture stays put when it appears."""
    caption = one_line(scene.caption) if scene.plain else scene.caption
    if scene.plain and len(caption) > _LONGEST_PLAIN:
        caption = f"{caption[:_LONGEST_PLAIN]}…"
    return [
        Passage(caption, 18, plain=scene.plain),
        Passage(scene.answer, 18, "answer", above=0.25, hidden=not answered),
    ]


def slide_passages(scene: Scene, answered: bool) -> list[Passage]:
    return [
        Passage(scene.title, 52, "title", plain=True),
        Passage(scene.caption, 33, plain=scene.plain, above=0.8, spacing=0.36),
        Passage(scene.answer, 33, "answer", above=0.8, spacing=0.36, hidden=not answered),
    ]


def fit_bar(passages: Sequence[Passage], scale: float, width: int, window_height: int) -> Fitted:
    return fit(passages, scale, QSizeF(width, int(_TALLEST * window_height)))


def problems_in(scene: Scene, name: str) -> Iterator[str]:
    """For whoever writes its caption, its answer or its notes."""
    text, is_plain = getattr(scene, name), scene.plain and name == "caption"
    if not is_plain:
        yield from maths_problems(text)
    most = _LONGEST_PLAIN if is_plain and scene.stage != "text" else MOST_ON_SCREEN
    if len(text) > most:
        yield f"The last {len(text) - most:,} characters do not fit on the screen."
    elif name != "notes" and any(map(partial(_is_cut, scene), (False, True))):
        yield "The words do not all fit on the screen. Share them between two scenes."


def _is_cut(scene: Scene, answered: bool) -> bool:
    if scene.stage_when(answered) == "text":
        return fit_page(slide_passages(scene, answered))[0].is_cut
    size = theme.BASE_SIZE
    scale = theme.scale_for(size, presenting=True)
    return fit_bar(bar_passages(scene, answered), scale, size.width() - 32, size.height()).is_cut


class _Caption(TextColumn):
    """It has a share of the window at most, and its type shrinks to fit that."""

    def minimumSizeHint(self) -> QSize:
        return QSize(1, round(_LEAST_HEIGHT * theme.scale_of(self)))

    def heightForWidth(self, width: int) -> int:
        text = fit_bar(self.passages, theme.scale_of(self), width, self.window().height())
        return max(ceil(text.height), self.minimumSizeHint().height())

    def placed(self) -> tuple[Fitted, QPointF]:
        return fit(self.passages, theme.scale_of(self), QSizeF(self.size())), QPointF()


class CaptionBar(QFrame):
    def __init__(self, move: Callable[[int], None], edit: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("caption")
        self.title, self.text = ShortLabel("title"), _Caption("Caption")
        self.lesson = ShortLabel("small")  # a slide's foot
        self.place, self.hint = label(role="muted"), label(role="small")
        self.back = icon_button("back", "The scene before (Page Up)", lambda: move(-1))
        self.forward = icon_button("forward", "The next scene (Page Down)", lambda: move(1))
        self.edit = button("Edit lesson", "Edit the scenes and their captions.", edit, "link")
        controls = row(self.hint, self.edit, self.back, self.place, self.forward)
        heading = fill(QHBoxLayout(), (self.title, 1), (self.lesson, 1), controls, spacing=0)
        fill(QVBoxLayout(self), heading, self.text, spacing=0, margins=(18, 6, 14, 8))
        self.hide()

    def show_scene(self, scene: Scene, lesson: str, answered: bool, is_slide: bool) -> None:
        self.title.setText(scene.title)
        self.lesson.setText(lesson)
        self.text.show_passages([] if is_slide else bar_passages(scene, answered))
        self.title.setHidden(is_slide)
        self.text.setHidden(is_slide)
        self.lesson.setVisible(is_slide)

    def show_place(self, place: str, hint: str, controls: bool) -> None:
        self.place.setText(place)
        self.hint.setText(f"{hint}    " if hint else "")
        for control in (self.edit, self.back, self.forward):
            control.setVisible(controls)
