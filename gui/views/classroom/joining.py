"""What the hall sees before play: how to join, and what to try if nobody can."""

from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from core.host.addresses import Reach
from gui import theme
from gui.theme.drawing import draw_text, width_of
from gui.views.classroom.qr_code import QrCode
from gui.views.classroom.running import RunningClass
from gui.views.classroom.setup_page import address_choice, offer_addresses
from gui.widgets.controls import button, label, toggle
from gui.widgets.layouts import fill, row, vertical

_OWN_ADVICE = (
    "1. Put the phones on this computer's Wi-Fi.\n"
    "2. Try another address below. Turn a VPN off.\n"
    "3. Let Selten Lab through the firewall.\n"
    "4. Campus Wi-Fi often keeps phones from a laptop. Then use a hotspot, or a server."
)
_SERVER_ADVICE = (
    "Open the address on one phone, by Wi-Fi and by mobile data. If neither works, the server "
    "may be open only to your own network, or its proxy may not pass the calls on."
)
_ALONE_ADVICE = "This class is on this computer only, so no phone can join it."


class AddressLine(QWidget):
    """As large as its room allows, since an address that is cut short is of no use."""

    def __init__(self, pixels: int) -> None:
        super().__init__()
        self.text, self._pixels = "", pixels
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_address(self, address: str) -> None:
        if (text := address.removeprefix("http://").rstrip("/")) != self.text:
            self.text = text
            self.setAccessibleName(f"Join at {text}")
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(1, round(1.3 * self._pixels * theme.scale_of(self)))

    def paintEvent(self, event: QPaintEvent) -> None:
        needed = width_of(self.text, theme.font(self, self._pixels, bold=True))
        pixels = self._pixels * min(1.0, 0.96 * self.width() / max(needed, 1))
        with QPainter(self) as painter:
            painter.setFont(theme.font(self, max(pixels, 6), bold=True))
            draw_text(painter, QPointF(0, self.height() / 2), self.text, theme.INK)


class JoiningPage(QWidget):
    manual_wanted = Signal(str)

    def __init__(self, running: RunningClass) -> None:
        super().__init__()
        self._running = running
        self.code, self.address = QrCode(180), AddressLine(42)
        self.joined, self.hint = label(role="huge"), label(role="caption", wrap=True)
        self.help = toggle("Nobody can join?", "What to try.", self.refresh)
        self.advice, self.choice = label(wrap=True), address_choice(running)
        more = button(
            "More in the manual",
            "Hotspots, firewalls and servers.",
            lambda: self.manual_wanted.emit("class.md#when-nobody-can-join"),
            "link",
        )
        self._help = vertical(self.advice, self.choice, row(more, None))
        self.hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        words = vertical(None, self.joined, self.hint, row(self.help, None), self._help, None)
        words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._columns = QHBoxLayout(middle := QWidget())
        fill(self._columns, (self.code, 2), (words, 1), spacing=14)
        fill(QVBoxLayout(self), self.address, (middle, 1))

    def refresh(self) -> None:
        running, state = self._running, self._running.state
        assert state is not None
        self.code.show_address(running.address)
        self.address.show_address(running.address)
        self.joined.setText(f"{len(state.students):,} joined")
        own = [address for address, _ in state.addresses if address]
        is_alone = bool(own) and all(each.reach == Reach.THIS_COMPUTER for each in own)
        self.hint.setText(_ALONE_ADVICE if is_alone else "Scan the code, or type the address.")
        self.hint.setVisible(not self.help.isChecked())
        self._columns.setStretch(1, 2 if self.help.isChecked() else 1)
        self._help.setVisible(self.help.isChecked())
        self.advice.setText(_ALONE_ADVICE if is_alone else _OWN_ADVICE if own else _SERVER_ADVICE)
        self.choice.setVisible(len(own) > 1)
        offer_addresses(self.choice, own, running.ip)
