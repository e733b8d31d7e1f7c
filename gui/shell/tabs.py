"""The groups of views, and the views of the open group beside them."""

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QTabBar, QWidget

from core.scenario.scenario import ViewName
from gui import theme
from gui.views.catalogue import GROUPS, VIEWS
from gui.views.info import Group
from gui.widgets.keys import key_text
from gui.widgets.layouts import fill, row

_ONE_ROW = 720  # the width that the groups, the longest of their rows and the corner need


class ViewTabs(QWidget):
    picked = Signal(str)  # a view's name

    def __init__(self, corner: QWidget) -> None:
        super().__init__()
        self.groups = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.groups.setObjectName("groups")
        self.groups.setAccessibleName("Group of views")
        self._bars = {group: self._bar_of(group) for group in GROUPS}
        for group, names in GROUPS.items():
            titles = ", ".join(VIEWS[name].title for name in names)
            self.groups.setTabToolTip(self.groups.addTab(group), titles)
        self._rest = row(*self._bars.values(), None, corner)
        self._rows = fill(QHBoxLayout(self), self.groups, (self._rest, 1), spacing=0)
        self._rows.setAlignment(self.groups, Qt.AlignmentFlag.AlignLeft)
        self.groups.currentChanged.connect(self._pick_group)

    def _bar_of(self, group: Group) -> QTabBar:
        """One for each group: screen readers go on listing a tab that was removed."""
        bar = QTabBar(drawBase=False, expanding=False)
        bar.setAccessibleName(f"View in {group}")
        for info in (VIEWS[name] for name in GROUPS[group]):
            tip = f"{info.tip} ({key_text(info.shortcut)})" if info.shortcut else info.tip
            bar.setTabToolTip(bar.addTab(info.title), tip)
        bar.currentChanged.connect(lambda at: self.picked.emit(GROUPS[group][at]))
        return bar

    @property
    def views(self) -> QTabBar:
        """Those of the open group."""
        return list(self._bars.values())[self.groups.currentIndex()]

    def _pick_group(self, at: int) -> None:
        self.picked.emit(list(GROUPS.values())[at][self.views.currentIndex()])

    def show_view(self, name: ViewName) -> None:
        group = VIEWS[name].group
        with QSignalBlocker(self.groups), QSignalBlocker(self._bars[group]):
            self.groups.setCurrentIndex(list(GROUPS).index(group))
            self.views.setCurrentIndex(GROUPS[group].index(name))
        self.views.show()
        for bar in self._bars.values():
            if bar is not self.views:
                if bar.hasFocus():
                    self.views.setFocus()
                bar.hide()

    def minimumSizeHint(self) -> QSize:
        """That of two rows, or the pane could never get narrow enough to call for them."""
        return QSize(self.groups.sizeHint().width(), super().minimumSizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._choose_rows()
        return super().event(event)

    def _choose_rows(self) -> None:
        """By the width, so that the view below does not jump from group to group. Small type
        needs more than its share, but only while the corner shows."""
        needed = self.groups.sizeHint().width() + self._rest.sizeHint().width()
        fits = self.width() >= max(_ONE_ROW * theme.scale_of(self), needed)
        ways = QBoxLayout.Direction
        self._rows.setDirection(ways.LeftToRight if fits else ways.TopToBottom)
