"""The manual's example, added to a copy of the program just as the page says."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
_USE = """
from PySide6.QtWidgets import QApplication
from core import workers
from core.data.generate import Design, generate
from core.fitting.exact import estimate
from core.fitting.ranking import rank_models
from core.fitting.study import Study
from core.game.library import load_game
from core.scenario.scenario import Scenario
from gui import app

name, horse = "partial-adjustment", load_game()
data = generate(horse, Design(name, (("pace", 0.3),), 2, 1, 12, plays=10**9), 0)
print(estimate(Study(data, data.treatments[0]), name).estimates[0].value)
workers.WORTH_A_POOL, workers.usable_cores = 0, lambda: 2
*_, ranking = rank_models(Study(data, data.treatments[0]), [name], ["habit"])
assert [one.model for one in ranking.scored] == [name, "habit"]
app.prepare(QApplication(["", "-platform", "offscreen"]))
window = app.MainWindow(Scenario.of(horse))
window.show()
window.store.edit(rule=name, view="hand")
window.store.edit_view("hand", infoset=2)
app.wait_until_idle(window)
print(window.view.pane.sections[-1].lines[1].result)
print(any(w.isVisible() and w.accessibleName() == "Pace" for w in QApplication.allWidgets()))
window.close()
"""


def test_the_example_gets_its_fit_its_rank_its_arithmetic_and_its_control(tmp_path):
    for part in ("core", "gui", "resources"):
        shutil.copytree(ROOT / part, tmp_path / part)
    page = (ROOT / "docs" / "adding-a-rule.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    (tmp_path / "core/rules/example.py").write_text(example, encoding="utf-8")
    registry = tmp_path / "core/rules/registry.py"
    listed = registry.read_text(encoding="utf-8").replace(
        "    Replicator,", "    Replicator,\n    PartialAdjustment,"
    )
    registry.write_text(f"from core.rules.example import PartialAdjustment\n{listed}", "utf-8")
    ended = subprocess.run(
        [sys.executable, "-c", _USE], cwd=tmp_path, capture_output=True, text=True
    )
    assert ended.returncode == 0, ended.stderr
    pace, next_r, has_control = ended.stdout.split()
    assert float(pace) == pytest.approx(0.3, abs=1e-3)
    assert (next_r, has_control) == ("0.55", "True")
