"""The look: the theme in use, one font, and one scale that follows the window's size."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache, lru_cache
from importlib.resources import files
from string import Template

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette, QPen
from PySide6.QtWidgets import QApplication, QWidget

from core.files import RESOURCES
from gui.theme.palettes import PALETTES

# `use` sets these from a palette, so read them as `theme.INK` when painting and keep no copy.
NAME = ""
ICONS: str
PAPER: str
GROUND: str
INK: str
MUTED: str
DISABLED: str
RULE: str
GRID: str
ACCENT: str
TINT: str
MARKED: str
WARNING_INK: str
ERROR: str
ERROR_INK: str
PLAYERS: tuple[str, ...]
OUTCOMES: tuple[str, ...]

FAMILY = "Source Sans Pro"
FONT_FILES = ("SourceSansPro-Regular.ttf", "SourceSansPro-Bold.ttf", "SourceSansPro-It.ttf")
BASE_PIXELS = 15
BASE_SIZE = QSize(1280, 720)
LEAST_SIZE = QSize(940, 450)  # a screen of 960 x 540 leaves that beside its title and task bars
TREE_ALONE = 1.35  # how much larger a tree is when it has the screen to itself
_NEEDED = QSize(1000, 600)  # to hold everything at a scale of 1
_LEAST_PIXELS = 12
_PRESENTED_LINES = 1.35
_SCALES = (1.0, 1.2, 1.4, 2.0, 2.8)
_PLACES = {
    colour: (kind, at)
    for palette in PALETTES.values()
    for kind, colours in (("PLAYERS", palette.players), ("OUTCOMES", palette.outcomes))
    for at, colour in enumerate(colours)
} | {palette.muted: ("MUTED", 0) for palette in PALETTES.values()}
_SOLID = QPen(Qt.PenStyle.SolidLine)
_SOLID.setCapStyle(Qt.PenCapStyle.RoundCap)
_SOLID.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
_DASHED = QPen(_SOLID)
_DASHED.setCapStyle(Qt.PenCapStyle.FlatCap)
_DASHED.setDashPattern([3.0, 2.0])


class _Signals(QObject):
    changed = Signal()  # for whatever keeps a pen or a picture


signals = _Signals()


def use(name: str) -> None:
    """For all that is painted from now on. gui/actions/themes.py restyles the controls too."""
    global NAME, ICONS, PAPER, GROUND, INK, MUTED, DISABLED, RULE, GRID, ACCENT, TINT, MARKED
    global WARNING_INK, ERROR, ERROR_INK, PLAYERS, OUTCOMES
    if name != NAME:
        new = PALETTES[name]
        NAME, ICONS, PAPER, GROUND, INK = name, new.icons, new.paper, new.ground, new.ink
        MUTED, DISABLED, RULE, GRID = new.muted, new.disabled, new.rule, new.grid
        ACCENT, TINT, MARKED, WARNING_INK = new.accent, new.tint, new.marked, new.warning_ink
        ERROR, ERROR_INK, PLAYERS, OUTCOMES = new.error, new.error_ink, new.players, new.outcomes
        signals.changed.emit()


use("light")


@contextmanager
def using(name: str) -> Iterator[None]:
    """Pictures painted meanwhile are in this theme. Controls and labels keep their look."""
    before = NAME
    use(name)
    try:
        yield
    finally:
        use(before)


def followed(colour: str) -> str:
    """A player's, an outcome's or the muted colour of any theme, as the theme in use has it."""
    kind, at = _PLACES.get(colour, ("", 0))
    return {"PLAYERS": PLAYERS, "OUTCOMES": OUTCOMES, "MUTED": (MUTED,), "": (colour,)}[kind][at]


def colour_control(widget: QWidget, colour: str) -> None:
    """Gives a label or a slider a player's colour, through the style sheet of any theme."""
    kind, at = _PLACES.get(colour, ("", 0))
    if (player := str(at) if kind == "PLAYERS" else None) != widget.property("player"):
        widget.setProperty("player", player)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def install(app: QApplication) -> None:
    for name in FONT_FILES:
        QFontDatabase.addApplicationFont(str(files("font_source_sans_pro") / "files" / name))
    app.setStyle("Fusion")
    # Or a dialog that asks for its native window would give one to each part of the main window.
    app.setAttribute(Qt.ApplicationAttribute.AA_DontCreateNativeWidgetSiblings)
    base = QFont(FAMILY)
    base.setPixelSize(BASE_PIXELS)
    base.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    base.setWordSpacing(0.8)
    base.setFeature(QFont.Tag("liga"), 0)  # a PDF would lose the letters of a joined "ft"
    app.setFont(base)
    app.setPalette(qt_palette())


def qt_palette() -> QPalette:
    """For what the style sheet does not reach."""
    palette, role = QPalette(QColor(GROUND), QColor(GROUND)), QPalette.ColorRole
    for colour, roles in (
        (INK, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (PAPER, (role.Base, role.HighlightedText, role.ToolTipBase)),
        (GROUND, (role.AlternateBase,)),
        (RULE, (role.Mid,)),
        (MUTED, (role.PlaceholderText,)),
        (ACCENT, (role.Highlight, role.Accent)),
        (PLAYERS[0], (role.Link, role.LinkVisited)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    return palette


def scale_for(size: QSize, presenting: bool = False) -> float:
    """A larger window is usually a projector, so it gets larger type, not only more room."""
    most = min(size.width() / _NEEDED.width(), size.height() / _NEEDED.height())
    if presenting or most < 1:  # as large as still holds everything
        return max(int(most * BASE_PIXELS), _LEAST_PIXELS) / BASE_PIXELS
    room = min(size.width() / BASE_SIZE.width(), size.height() / BASE_SIZE.height())
    return max(scale for scale in _SCALES if scale <= max(room, 1.0))


def scale_of(widget: QWidget) -> float:
    pixels = widget.font().pixelSize()  # -1 for a font that is given in points
    return max(pixels, _LEAST_PIXELS) / BASE_PIXELS if pixels > 0 else 1.0


def line_scale(widget: QWidget) -> float:
    """For the lines that carry data, which are thicker still in front of an audience."""
    return scale_of(widget) * (_PRESENTED_LINES if widget.window().property("presenting") else 1)


def font(widget: QWidget, pixels: float = BASE_PIXELS, bold: bool = False) -> QFont:
    sized = QFont(widget.font())
    sized.setPixelSize(round(pixels * scale_of(widget)))
    sized.setBold(bold)
    return sized


def player_colour(player: int) -> str:
    return PLAYERS[player % len(PLAYERS)]


@lru_cache(maxsize=256)
def paint_of(colour: str) -> QColor:
    """Shared, since a paint asks for hundreds. Do not change it."""
    return QColor(colour)


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def pen(colour: str | QColor, width: float, dashed: bool = False) -> QPen:
    line = QPen(_DASHED if dashed else _SOLID)
    line.setColor(paint_of(colour) if isinstance(colour, str) else colour)
    line.setWidthF(width)
    return line


def ruler(colour: str | QColor, width: float) -> QPen:
    """For thin straight lines. Qt takes thirty times as long over one with round ends."""
    return QPen(QColor(colour), width)


@cache
def _style_template() -> str:
    return (RESOURCES / "style.qss").read_text(encoding="utf-8")


def style_sheet(scale: float) -> str:
    """resources/style.qss, with its colours filled in and each length in `px` scaled."""
    palette = PALETTES[NAME]
    sheet = _style_template()
    sheet = re.sub(r"(\d+)px", lambda length: f"{round(int(length[1]) * scale)}px", sheet)
    for player, colour in enumerate(palette.players):
        own = f'[player="{player}"]'
        sheet += (
            f"QLabel{own} {{ color: {colour}; font-weight: bold; }}\n"
            f"QSlider{own}::sub-page:horizontal, QSlider{own}::handle:horizontal "
            f"{{ background: {colour}; }}\n"
        )
    colours = {key.upper(): colour for key, colour in asdict(palette).items()}
    icons = RESOURCES / "icons" / palette.icons
    return Template(sheet).substitute(colours, ICONS=icons.as_posix())
