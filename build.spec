"""The executable's folder and its archive, in dist/. Build them with ./release."""

import sys
from importlib.resources import files
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.insert(0, CONF["specpath"])
sys.path.insert(0, str(Path(CONF["specpath"], ".ci")))
import bundle

bundle.check_licences()
bundle.skip_pefile_collections()
font, faces = files("font_source_sans_pro") / "files", ("Regular", "Bold", "It")
analysis = Analysis(
    ["main.py"],
    datas=[
        ("resources", "resources"),
        ("docs/*.md", "docs"),
        ("docs/*.png", "docs"),
        *collect_data_files("ziamath"),
        *collect_data_files("latex2mathml"),
        *copy_metadata("latex2mathml"),  # these two read their own version
        *copy_metadata("odfdo"),
        *(
            (str(font / f"SourceSansPro-{face}.ttf"), "font_source_sans_pro/files")
            for face in faces
        ),
    ],
    hiddenimports=["font_source_sans_pro", "openpyxl", "ziamath.fonts", *bundle.own_modules()],
    excludes=bundle.UNUSED_MODULES,
)
binaries, datas = bundle.trimmed(analysis.binaries, analysis.datas)
icon, code = bundle.draw_icon(Path(CONF["workpath"])), PYZ(analysis.pure)
# A windowed program on Windows has no stdout, so the commands get a console program beside it.
consoles = {"selten-lab": True, **({} if sys.platform == "linux" else {"Selten Lab": False})}
programs = [
    EXE(
        code,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else str(icon),
    )
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, name="selten-lab")
legal = bundle.legal_files(Path(CONF["workpath"]), [*analysis.pure, *binaries, *datas])
if sys.platform == "darwin":
    # The app is copied alone, and nothing can be added to it once PyInstaller has sealed it.
    inside = [(path.name, str(path), "DATA") for path in legal]
    BUNDLE(
        COLLECT(programs[1], binaries, datas, inside, name="window"),
        name="Selten Lab.app",
        icon=str(icon),
        version=bundle.VERSION,
        bundle_identifier="org.selten-lab.SeltenLab",
        info_plist=bundle.macos_info(),
    )
bundle.archive(Path(folder.name), [icon, *legal])
