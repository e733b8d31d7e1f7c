"""What build.spec leaves out of the executable, and what it packs beside it."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
from collections.abc import Iterator, Sequence
from importlib.metadata import Distribution, distributions
from pathlib import Path
from types import SimpleNamespace

from PyInstaller.depend.bindepend import get_imports
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

Entry = tuple[str, str, str]  # PyInstaller's: the place in the bundle, the source, and the kind

ROOT = Path(__file__).parents[1]
VERSION: str = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
# Optional imports of the libraries would otherwise bring these along.
UNUSED_MODULES = [
    *("hypothesis", "mypy", "pytest", "setuptools", "tkinter", "pygments", "rich", "yaml"),
    *("readline", "sqlite3", "curses"),
    *("PySide6.QtTest", "PySide6.QtNetwork", "PySide6.QtDBus", "pyqtgraph.examples"),
    *(f"PIL.{name}" for name in ("_avif", "_webp", "_imagingcms", "_imagingft", "_imagingtk")),
]
_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?(translations|plugins/(egldevice|generic|networkinformation|tls"
    r"|platformthemes/.*gtk|platforms/.*(egl|linuxfb|minimal|vkkhr|vnc)"
    r"|imageformats/.*(gif|icns|pdf|tga|tiff|wbmp|webp)|wayland-graphics|xcbglintegrations))"
    r"|pyqtgraph/(colors/maps|examples)"
)

_GNU_LICENCES = "LGPL-3", "GPL-3"  # Qt's, and the one that it includes. Qt's wheels have neither.
_LICENCES = Path(os.environ.get("SELTEN_LAB_LICENCES", "/usr/share/common-licenses"))
LEAST_MACOS = "14.4"  # Qt's libraries are built for it, though their wheel's tag says 14.0


def check_licences() -> None:
    if missing := [name for name in _GNU_LICENCES if not (_LICENCES / name).is_file()]:
        sys.exit(
            f"The archive must hold the text of {' and '.join(missing)}, which {_LICENCES} lacks. "
            "Save them under these names from https://www.gnu.org/licenses/, "
            "and name their folder in SELTEN_LAB_LICENCES."
        )


def skip_pefile_collections() -> None:
    """pefile collects garbage after each DLL. PyInstaller stops that only after Qt's slow hooks."""
    if sys.platform == "win32":
        import pefile

        pefile.gc = SimpleNamespace(collect=lambda: None)


def own_modules() -> list[str]:
    """Some are imported by name, when they are first needed."""
    paths = (path for part in ("core", "gui") for path in (ROOT / part).rglob("[!_]*.py"))
    return [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths]


def trimmed(binaries: Sequence[Entry], datas: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
    binaries, datas = (
        [entry for entry in entries if not _UNUSED_FILES.match(Path(entry[0]).as_posix())]
        for entries in (binaries, datas)
    )
    if sys.platform != "linux":
        return binaries, datas
    needed = _needed(binaries)
    return (
        [entry for entry in binaries if Path(entry[0]).name in needed],
        [entry for entry in datas if entry[2] != "SYMLINK" or Path(entry[0]).name in needed],
    )


def _needed(binaries: Sequence[Entry]) -> set[str]:
    """The extensions and plugins, and the libraries that those still link to."""
    sources = {Path(place).name: source for place, source, kind in binaries if kind != "SYMLINK"}
    needed = {
        Path(place).name
        for place, _, kind in binaries
        if kind == "EXTENSION" or "plugins" in place or "libpython" in place
    }
    linked = {Path(name).name for own in needed for name, _ in get_imports(sources[own])}
    return needed | linked  # `get_imports` also lists what a library links to in its turn


def draw_icon(folder: Path) -> Path:
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources/icons/selten-lab.svg")).render(painter)
    image.save(str(path := folder / "selten-lab.png"))
    return path


def legal_files(folder: Path, bundled: Sequence[Entry]) -> list[Path]:
    (notices := folder / "NOTICES.txt").write_text(_notices(bundled), encoding="utf-8")
    return [notices, ROOT / "LICENSE", ROOT / "CITATION.cff"]


def macos_info() -> dict[str, object]:
    """For the app's Info.plist."""
    from core.data.formats.lab_files import PATTERNS
    from core.game.library import GAME_SUFFIXES
    from core.scenario import lesson
    from core.teaching.classroom import record

    kinds = {
        "Game": GAME_SUFFIXES,
        "Scenario or lesson": [lesson.SUFFIX],
        "Experiment data": PATTERNS.split(),
        "Record of a class": [record.SUFFIX],
    }
    return {
        "CFBundleVersion": VERSION,
        "LSMinimumSystemVersion": LEAST_MACOS,
        "NSLocalNetworkUsageDescription": (
            "Students' phones connect to this computer when you play a game with the class."
        ),
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": name,
                "CFBundleTypeExtensions": [suffix.lstrip("*.").lower() for suffix in suffixes],
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "Alternate",  # so that CSV files stay with the spreadsheet
            }
            for name, suffixes in kinds.items()
        ],
    }


def archive(folder: Path, beside: Sequence[Path]) -> None:
    if sys.platform == "darwin":
        shutil.move(folder.with_name("Selten Lab.app"), folder)
    if sys.platform == "linux":
        shutil.copy(ROOT / "resources/selten-lab.desktop", folder)
        python = [*folder.glob("_internal/libpython*"), *folder.glob("_internal/python*/*/*.so")]
        subprocess.run(["strip", "--strip-debug", *python], check=True)
    for path in beside:
        shutil.copy(path, folder)
    name = f"selten-lab-{VERSION}-{platform.system()}-{platform.machine()}".lower()
    if sys.platform == "win32":
        print(shutil.make_archive(str(folder.with_name(name)), "zip", folder.parent, folder.name))
        return
    # Python's own level, 9, takes three times as long to save half a percent.
    with tarfile.open(folder.with_name(f"{name}.tar.gz"), "w:gz", compresslevel=6) as packed:
        packed.add(folder, folder.name)
    print(packed.name)


def _notices(bundled: Sequence[Entry]) -> str:
    sources = {Path(source).resolve() for _, source, kind in bundled if kind != "SYMLINK"}
    python = Path(sysconfig.get_path("stdlib"), ".." * (sys.platform == "win32"), "LICENSE.txt")
    parts = [("Qt and PySide6", (ROOT / "resources/qt-notice.txt").read_text("utf-8"))]
    parts += [(name, (_LICENCES / name).read_text("utf-8")) for name in _GNU_LICENCES]
    parts.append((f"Python {platform.python_version()}", python.read_text("utf-8")))
    parts.append(("Maths", (ROOT / "resources/maths-notice.txt").read_text("utf-8")))
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        files = {Path(str(package.locate_file(file))).resolve() for file in package.files or ()}
        if files & sources or package.name == "pyinstaller":
            parts.append((f"{package.name} {package.version}", _licence_of(package)))
    parts += _system_notices([path for path in sources if path.is_relative_to("/usr/lib")])
    sections = (f"{'=' * 78}\n{title}\n{'=' * 78}\n\n{text.strip()}\n" for title, text in parts)
    return "\n".join(["Selten Lab is bundled with these works of others.\n", *sections])


def _licence_of(package: Distribution) -> str:
    about = package.metadata
    named = next(iter(about.get_all("License-Expression") or about.get_all("License") or ()), "")
    files = (
        f for f in package.files or () if re.match("LICEN[CS]E|COPYING|NOTICE", f.name.upper())
    )
    texts = (Path(str(package.locate_file(file))).read_text("utf-8", "replace") for file in files)
    return "\n\n".join([named.partition("\n")[0], *texts])


def _system_notices(libraries: Sequence[Path]) -> Iterator[tuple[str, str]]:
    """Of Debian's libraries, with the full texts that those refer to."""
    if not libraries or not shutil.which("dpkg-query"):
        return
    patterns = [f"*/{path.parent.name}/{path.name}" for path in libraries]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    for package in sorted({line.partition(":")[0] for line in owners.stdout.splitlines()}):
        yield package, Path("/usr/share/doc", package, "copyright").read_text("utf-8", "replace")
    for name in ("LGPL-2.1", "GPL-2", "Apache-2.0"):
        yield name, Path("/usr/share/common-licenses", name).read_text("utf-8")
