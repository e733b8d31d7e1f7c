"""A playback as an animated GIF."""

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops
from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPainter

from core.scenario.scenario import Scenario
from gui import theme
from gui.export.export_task import Steps
from gui.export.formats import image
from gui.export.offscreen import OffscreenView
from gui.state.playback import SECONDS_TO_READ
from gui.theme.drawing import RIGHT, draw_text
from gui.views.base import View

MOST_FRAMES = 100
_FEW_FRAMES = 20
_QUICK, _SLOW, _LAST = 100, 1000, 2500  # milliseconds a frame
_FOOT = 22


def frame_positions(length: int) -> list[int]:
    """Evenly spread, from the first to the last."""
    return [round(at) for at in np.linspace(1, length, min(length, MOST_FRAMES)).tolist()]


def _encoded(frame: Image.Image, before: Image.Image | None, milliseconds: int) -> bytes:
    """Only the part that changed. Pillow's `save_all` would hold every frame in memory."""
    box = (0, 0, *frame.size)
    if before is not None:
        box = ImageChops.difference(before, frame).getbbox() or (0, 0, 1, 1)
    part = frame.crop(box).quantize(method=Image.Quantize.MAXCOVERAGE)
    head = [] if before else GifImagePlugin.getheader(part.copy(), info={"loop": 0})[0]
    body = GifImagePlugin.getdata(
        part, box[:2], duration=milliseconds, disposal=1, include_color_table=True
    )
    return b"".join(head + body)


def animation(kind: type[View], scenario: Scenario) -> Steps:
    offscreen, before, size = OffscreenView(kind, scenario), None, None
    try:
        for _ in offscreen.prepare():
            yield 0.0
        offscreen.unroll()
        positions = frame_positions(max(offscreen.view.length, 1))
        pace = _QUICK if len(positions) > _FEW_FRAMES else _SLOW
        if kind.info.is_read:
            pace = 1000 * SECONDS_TO_READ
        for at, position in enumerate(positions):
            done = at / len(positions)
            for _ in offscreen.show_cursor(position):
                yield done
            with offscreen.picture() as picture:
                size = size or picture.size + QSize(0, _FOOT)
                frame = image(picture, size)
                with QPainter(frame) as painter:
                    painter.setFont(theme.font(offscreen, bold=True))
                    corner = QPointF(size.width() - 14, size.height() - _FOOT * 0.7)
                    draw_text(painter, corner, offscreen.view.position_text(position), align=RIGHT)
            now = Image.frombytes("RGB", size.toTuple(), frame.constBits(), "raw", "RGBX")
            yield _encoded(now, before, max(_LAST, pace) if position == positions[-1] else pace)
            before = now
            yield done
        yield b";"  # a GIF's last byte
    finally:
        offscreen.clear_away()
