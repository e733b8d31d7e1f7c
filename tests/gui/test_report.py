from dataclasses import replace
from html.parser import HTMLParser

import pytest

from core.data.generate import Design, generate
from core.errors import InputError
from core.fitting import models
from core.fitting.ranking import rank_models
from core.scenario.requests import study_of
from core.tables import report_fits
from core.version import VERSION
from gui.app import wait_until_idle
from tests.games import HORSE

HOSTILE = '<script src="//x">&amp;</svg>'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, text):
        if text.strip():
            self.texts.append(text.strip())


@pytest.fixture
def loaded(window, monkeypatch):
    """Two treatments, the second of one group, and few models for speed."""
    few = {name: models.RULES[name] for name in ("impulse-response", "reinforcement")}
    monkeypatch.setattr(models, "RULES", few)
    made = generate(HORSE, Design("reinforcement", groups=6, subjects=1, periods=6), 0)
    groups = (*made.groups[:5], replace(made.groups[5], treatment=HOSTILE))
    made = replace(made, name=HOSTILE, groups=groups, notes=(HOSTILE,))
    window.store.set(replace(window.store.scenario, seed=4711).with_experiment(made))
    return window


def test_the_report_is_whole_self_contained_and_ranks_nothing_twice(loaded, tmp_path, monkeypatch):
    loaded.store.edit(view="fit")
    wait_until_idle(loaded)
    ranked = []

    def counting(study, kinds):
        ranked.append(study.treatment)
        return rank_models(study, kinds=kinds)

    monkeypatch.setattr(report_fits, "rank_models", counting)
    loaded.exports.save_report(tmp_path / "report.html")
    wait_until_idle(loaded)
    page, ranking = Page(tmp_path / "report.html"), loaded.view.ranking
    assert ranking.study == study_of(loaded.store.scenario)
    assert ranked == [HOSTILE]
    rows = "|".join(page.texts)
    for scored in ranking.scored:
        assert f"|{scored.score:.4f}|{scored.low:.4f}|{scored.high:.4f}|" in rows
    for wanted in ("|Seed|4711|", f"Selten Lab {VERSION}", "out of sample. A ranking holds whole"):
        assert wanted in rows
    assert "Estimates of the leading models (synthetic data)" in page.texts
    assert "Player 3: R with probability at most 1/4.|1, 1, 1|yes|yes|yes|yes|" in rows
    assert f"Treatment: {HOSTILE}" in page.texts
    assert not {"script", "link", "img", "image"} & set(page.tags)
    assert page.tags.count("svg") > 20
    ids = [value for name, value in page.attributes if name == "id"]
    assert len(ids) == len(set(ids))
    for name, value in page.attributes:
        if value.startswith("data:application/octet-stream;"):  # a file to save
            continue
        if name.endswith(("href", "src")) or "url(" in value:
            assert value.removeprefix("url(").removesuffix(")").removeprefix("#") in ids


def test_a_cancelled_report_leaves_the_old_file(loaded, qtbot, tmp_path):
    (path := tmp_path / "report.html").write_text("old")
    loaded.exports.save_report(path)
    qtbot.waitUntil(lambda: loaded.runner.activity.done > 0.03, timeout=30_000)
    loaded.results.cancel()
    wait_until_idle(loaded)
    assert path.read_text() == "old"


def test_a_report_needs_data(window, tmp_path):
    with pytest.raises(InputError, match="needs data"):
        window.exports.save_report(tmp_path / "report.html")
