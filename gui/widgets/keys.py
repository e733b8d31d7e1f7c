"""Keys are written in the code as on Windows. This gives them as the system in use has them."""

import re
import sys

from PySide6.QtGui import QKeySequence

IS_MAC = sys.platform == "darwin"
# There Qt reads Ctrl as Command, which would turn these into keys of the system.
_ON_MAC = {
    "Ctrl+F5": "Ctrl+Alt+P",  # VoiceOver
    "Ctrl+M": "Ctrl+Alt+N",  # minimises the window
    "Ctrl+W": "Ctrl+Shift+W",  # closes the window
}
_IN_PROSE = re.compile(r"`[^`]*`|\b((?:(?:Ctrl|Alt|Shift)\+)+\w+)|\b(Ctrl)\b")


def sequence(key: str) -> QKeySequence:
    return QKeySequence(_ON_MAC.get(key, key) if IS_MAC else key)


def key_text(key: str) -> str:
    """For any text that names a key: "Ctrl+E" is "⌘E" on a Mac."""
    return sequence(key).toString(QKeySequence.SequenceFormat.NativeText)


def control_text() -> str:
    """The key that is held with the wheel."""
    return key_text("Ctrl+A").removesuffix("A").removesuffix("+")


def with_native_keys(markdown: str) -> str:
    """For a page of the manual. Code stays as it is."""

    def native(found: re.Match[str]) -> str:
        if found[1]:
            return key_text(found[1]) or found[0]
        return control_text() if found[2] else found[0]

    return _IN_PROSE.sub(native, markdown) if IS_MAC else markdown
