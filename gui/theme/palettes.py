"""The colours of each theme. tests/gui/test_themes.py holds them to their contrast."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Palette:
    title: str
    icons: str  # a folder of resources/icons
    paper: str
    ground: str
    ink: str
    muted: str
    disabled: str
    rule: str
    grid: str
    accent: str
    tint: str
    marked: str
    warning_ink: str
    error: str
    error_ink: str
    # The hues of Okabe and Ito's colour-blind-safe set for players, and of Tol's for outcomes,
    # each as dark or as light as text needs.
    players: tuple[str, ...]
    outcomes: tuple[str, ...]


def _set(colours: str) -> tuple[str, ...]:
    return tuple(colours.split())


_LIGHT = Palette(
    title="Light",
    icons="light",
    paper="#ffffff",
    ground="#f6f5f1",
    ink="#1f2429",
    muted="#59616b",
    disabled="#9aa0a6",
    rule="#d5d4ce",
    grid="#ebeae6",
    accent="#2f3e50",
    tint="#e6ebf1",
    marked="#fbe9b7",
    warning_ink="#6b4700",
    error="#fbe4e0",
    error_ink="#86200f",
    players=_set("#0063bd #bb4d00 #007b52 #8e2f6e #8f6700 #2277a0 #444444"),
    outcomes=_set("#6e6e6e #882255 #73731a #1c7c6e #332288 #b34a5e #a43f93 #117733"),
)
_DARK = Palette(
    title="Dark",
    icons="dark",
    paper="#14181d",
    ground="#1d2228",
    ink="#eceef0",
    muted="#a9b2bd",
    disabled="#6a727c",
    rule="#48515c",
    grid="#2b323a",
    accent="#b9cde5",
    tint="#2d3947",
    marked="#524213",
    warning_ink="#ffdf8e",
    error="#4b1f19",
    error_ink="#ffb4a6",
    players=_set("#56aaf5 #f58a33 #45d6ac #d474ab #f0d442 #a5dcf5 #c4c4c4"),
    outcomes=_set("#a0a0a0 #e56fa8 #c2c24a #4fc4b1 #a99cff #f09aa8 #d784e0 #5fc47e"),
)
# Black on white, which a projector in a lit hall shows best.
_CONTRAST = replace(
    _LIGHT,
    title="High contrast",
    ground="#ffffff",
    ink="#000000",
    muted="#24282d",
    disabled="#767676",
    rule="#6b6b6b",
    grid="#c4c4c4",
    accent="#0b1c33",
    tint="#d9e4f2",
    marked="#ffe27a",
    warning_ink="#3d2800",
    error_ink="#750f00",
    players=_set("#0047b3 #993800 #00604e #5c0f47 #6e5200 #0f5c80 #222222"),
    outcomes=_set("#555555 #7d1449 #57570a #0a6155 #261478 #962b40 #8a2580 #09632a"),
)
PALETTES = {"light": _LIGHT, "dark": _DARK, "contrast": _CONTRAST}
