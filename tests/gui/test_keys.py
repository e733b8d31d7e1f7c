"""Keys and menus, as macOS would have them. The facts are from Apple's and Qt's documentation."""

import ast
import re

import pytest
from PySide6.QtGui import QAction, QKeySequence, QShortcut

from core.files import RESOURCES
from gui.widgets import keys

ROOT = RESOURCES.parent
# In Qt's words, in which Ctrl is Command, Alt is Option and Meta is Control.
OF_MACOS = """
    Ctrl+F5 Ctrl+Alt+F5 Ctrl+F1 Ctrl+F2 Ctrl+F3 F11 F12 Ctrl+M Ctrl+Alt+M Ctrl+W Ctrl+Alt+W Ctrl+H
    Ctrl+Alt+H Ctrl+Space Ctrl+Alt+Space Ctrl+Shift+Space Ctrl+Tab Ctrl+Shift+Tab Ctrl+` Ctrl+,
    Ctrl+Shift+3 Ctrl+Shift+4 Ctrl+Shift+5 Ctrl+Shift+6 Ctrl+Shift+Q Ctrl+Alt+Shift+Q Ctrl+Alt+Esc
    Ctrl+Alt+D Ctrl+Alt+8 Ctrl+Alt+= Ctrl+Alt+- Ctrl+? Ctrl+Shift+/ Ctrl+Shift+A Ctrl+Shift+M
    Ctrl+Shift+L Ctrl+Shift+Y Alt+Esc
"""
OF_VERSION_1 = {
    "Ctrl+F5": "Present on the next screen",
    "Ctrl+M": "Add this state as a scene",
    "Ctrl+W": "Close data",
}
KEY = r"(?:(?:Ctrl|Alt|Shift)\+)+\w+"


@pytest.fixture
def on_a_mac(monkeypatch):
    monkeypatch.setattr(keys, "IS_MAC", True)


def bound(window):
    window.show_view("classroom")  # which has keys of its own
    found = [key for action in window.findChildren(QAction) for key in action.shortcuts()]
    for shortcut in window.findChildren(QShortcut):
        found += shortcut.keys()
    return [key.toString() for key in found if not key.isEmpty()]


def texts(path):
    """The strings of a module, without its docstrings, and those that it gives to `key_text`."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    alone = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = [node for node in nodes if isinstance(node, ast.Constant) and node not in alone]
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    named = [call.args[0] for call in calls if getattr(call.func, "id", "") == "key_text"]
    return (
        [node.value for node in constants if isinstance(node.value, str)],
        [node.value for node in named if isinstance(node, ast.Constant)],
    )


def test_on_a_mac_no_key_is_the_systems_or_taken_twice(on_a_mac, window):
    ours = bound(window)
    assert len(ours) == len(set(ours)) > 40
    assert not set(ours) & {QKeySequence(key).toString() for key in OF_MACOS.split()}
    assert not [key for key in ours if "Meta" in key]  # Control: Spaces, the focus and text fields
    window.help.open("window.md#keys")
    page = window.help.manual.page.toPlainText()
    for usual, entry in OF_VERSION_1.items():
        assert usual not in re.findall(KEY, page)
        assert window.commands[entry].shortcut().toString() in re.findall(KEY, page)


def test_elsewhere_the_keys_are_those_of_the_manual(window):
    for key, entry in OF_VERSION_1.items():
        assert window.commands[entry].shortcut().toString() == key
    manual = (ROOT / "docs/window.md").read_text(encoding="utf-8")
    assert set(re.findall(KEY, manual)) <= set(bound(window))


def test_no_text_spells_out_a_key_that_a_mac_lacks(window):
    ours = set(bound(window))
    for path in [*ROOT.glob("gui/**/*.py"), *ROOT.glob("core/**/*.py")]:
        is_exempt = path.name == "keys.py" or "commands" in path.parts  # a terminal has Ctrl+C
        if not is_exempt and re.search(r"Ctrl|Alt\+", path.read_text(encoding="utf-8")):
            strings, named = texts(path)
            assert set(named) <= ours, path
            for text in strings:
                is_a_binding = re.fullmatch(r"[\w+]+(; [\w+]+)*", text)
                assert is_a_binding or not re.search(r"\b(Ctrl|Alt\+)", text), (path, text)
    for path in RESOURCES.glob("lessons/*"):
        assert not re.search(r"\b(Ctrl|Alt\+)", path.read_text(encoding="utf-8")), path


def test_macos_moves_only_quit_and_about_to_the_programs_menu(window):
    role = QAction.MenuRole
    entries = [entry for menu in window.menus.values() for entry in menu.actions() if entry.text()]
    roles = {entry.text().replace("&", ""): entry.menuRole() for entry in entries}
    assert (roles.pop("Quit"), roles.pop("About Selten Lab")) == (role.QuitRole, role.AboutRole)
    guessed = re.compile("about|config|options|setup|settings|preferences|quit|exit", re.I)
    for text, own in roles.items():
        assert own == role.NoRole or (own == role.TextHeuristicRole and not guessed.match(text))
