"""The groups of views, by mouse, keyboard, menu and screen reader."""

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from gui import theme
from gui.app import wait_until_idle
from gui.views.catalogue import GROUPS, VIEWS
from tests.gui.gestures import click, click_tabs


def heard(bar):
    """The names of the tabs, as a screen reader gets them."""
    whole = QAccessible.queryAccessibleInterface(bar)
    parts = [whole.child(at) for at in range(whole.childCount())]
    return [p.text(QAccessible.Text.Name) for p in parts if p.role() == QAccessible.Role.PageTab]


def test_a_group_returns_to_the_view_last_used_in_it(window):
    groups = window.tabs.groups
    click_tabs(window, "qre")
    window.commands["By hand"].trigger()
    for at, view in ((0, "qre"), (2, "data"), (1, "hand")):
        click(groups, groups.tabRect(at).center())
        assert window.store.scenario.view == view


def test_the_arrow_keys_reach_every_view_and_each_is_named_aloud(window):
    groups, seen = window.tabs.groups, []
    assert heard(groups) == ["Theory", "Learning", "Data", "Play"]
    groups.setFocus()
    QTest.keyClick(groups, Qt.Key.Key_Left)
    for names in GROUPS.values():
        views = window.tabs.views
        assert heard(views) == [VIEWS[name].title for name in names]
        QTest.keyClick(groups, Qt.Key.Key_Tab)
        for _ in names:
            assert window.focusWidget() is views
            seen.append(window.store.scenario.view)
            QTest.keyClick(views, Qt.Key.Key_Right)
        QTest.keyClick(views, Qt.Key.Key_Backtab)
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_Right)
    assert sorted(seen) == sorted(VIEWS)


def test_the_keys_stay_and_the_menu_has_the_same_groups(window):
    old = ["paths", "space", "equilibria", "payoffs", "qre", "levels", "data", "analysis", "hand"]
    for key, name in zip("123456789F0", [*old, "fit", "play"], strict=True):
        QTest.keyClick(window, key, Qt.KeyboardModifier.ControlModifier)
        views = window.tabs.views
        assert window.store.scenario.view == name
        assert views.tabText(views.currentIndex()) == VIEWS[name].title
    menus = {menu.title(): menu for menu in window.menus["View"].findChildren(QMenu)}
    for group, names in GROUPS.items():
        assert [entry.text() for entry in menus[group].actions()] == [VIEWS[n].title for n in names]


@pytest.mark.parametrize(
    ("size", "rows"), [(theme.BASE_SIZE, 1), (QSize(1000, 600), 2), (theme.LEAST_SIZE, 2)]
)
def test_every_tab_is_in_sight(window, size, rows):
    window.resize(size)
    tabs = window.tabs
    for names in GROUPS.values():
        window.show_view(names[0])
        window.workspace.reset_zoom_button.show()
        wait_until_idle(window)
        assert window.size() == size
        assert tabs.height() <= 32 * rows
        for bar in (tabs.groups, tabs.views):
            assert bar.width() >= bar.sizeHint().width()
