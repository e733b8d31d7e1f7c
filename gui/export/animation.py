"""A playback as an animated GIF."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPainter

from core.scenario.scenario import Scenario
from gui import theme
from gui.export.export_task import Steps
from gui.export.formats import image
from gui.export.offscreen import OffscreenView
from gui.theme.drawing import RIGHT, draw_text
from gui.views.base import View

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_FRAMES = 100
_FEW_FRAMES = 20
_QUICK, _SLOW, _LAST = 100, 1000, 2500  # milliseconds a frame
_FOOT = 22


def frame_positions(length: int) -> list[int]:
    """Evenly spread, from the first to the last."""
    return [round(at) for at in np.linspace(1, length, min(length, MOST_FRAMES)).tolist()]


class _Encoder:
    """Frame by frame, so that it can be cancelled. Each holds only the part that changed."""

    def __init__(self) -> None:
        self._before: Image | None = None

    def encode(self, size: tuple[int, int], pixels: bytes, milliseconds: int) -> bytes:
        from PIL import GifImagePlugin, Image, ImageChops

        before, frame = self._before, Image.frombytes("RGB", size, pixels, "raw", "RGBX")
        self._before, box = frame, (0, 0, *size)
        if before is not None:
            box = ImageChops.difference(before, frame).getbbox() or (0, 0, 1, 1)
        part = frame.crop(box).quantize(method=Image.Quantize.MAXCOVERAGE)
        head = [] if before else GifImagePlugin.getheader(part.copy(), info={"loop": 0})[0]
        body = GifImagePlugin.getdata(
            part, box[:2], duration=milliseconds, disposal=1, include_color_table=True
        )
        return b"".join(head + body)


def animation(kind: type[View], scenario: Scenario) -> Steps:
    offscreen, encoder, size = OffscreenView(kind, scenario, "both"), _Encoder(), None
    try:
        for _ in offscreen.prepare():
            yield 0.0
        offscreen.unroll()
        positions = frame_positions(max(offscreen.view.length, 1))
        pace = _QUICK if len(positions) > _FEW_FRAMES else _SLOW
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
            pixels, shown = bytes(frame.constBits()), _LAST if position == positions[-1] else pace
            yield encoder.encode((size.width(), size.height()), pixels, shown)
            yield done
        yield b";"  # a GIF's last byte
    finally:
        offscreen.clear_away()
