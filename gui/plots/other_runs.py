"""Lines of other runs, behind a plot's own."""

from dataclasses import dataclass

from PySide6.QtGui import QPen

from core.arrays import Floats
from gui import theme
from gui.theme.series import Series

_DASHES = ((4.0, 2.5), (1.0, 2.0), (6.0, 2.0, 1.0, 2.0), (11.0, 3.0))


@dataclass(frozen=True, eq=False)
class FaintLine:
    series: Series
    y: Floats
    style: int  # 0 for the path before an intervention, and then one for each pinned run


def faint_pen(colour: str, style: int, width: float) -> QPen:
    """`width` is that of the plot's own lines."""
    pen = theme.pen(theme.faded(colour, 0.7 if style else 0.35), 0.65 * width, bool(style))
    if style:
        pen.setDashPattern(list(_DASHES[(style - 1) % len(_DASHES)]))
    return pen
