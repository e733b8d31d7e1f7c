import json
import re
from dataclasses import replace
from fractions import Fraction
from math import inf
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from core.analysis.comparison import compare_groups
from core.data.loading import load_experiment
from core.data.sample import make_sample
from core.errors import InputError
from core.jobs import last
from core.rules.registry import RULES
from core.scenario.file import read_work, work_bytes
from core.scenario.lesson import Lesson, Scene, Work
from core.scenario.opening import open_files
from core.scenario.scenario import Scenario
from core.simulate.paths import simulate_paths
from core.teaching.play.periods import play_session
from tests.experiments import as_csv, horse_msd, horse_rows, horse_state, horse_update
from tests.games import HORSE
from tests.works import FORMAT_1, at, mangled, reopened, same

START = Scenario.of(HORSE)


@pytest.fixture(scope="module")
def kept():
    """Never write this file again: every later version must open it as it is."""
    return read_work(FORMAT_1)


def scenario_of(work, title):
    return next(scene.scenario for scene in work.lesson.scenes if scene.title == title)


def last_play(scenario):
    paths = last(simulate_paths(scenario.simulation)).paths
    return [path.curves["probabilities"].mean[1::2, -1] for path in paths]


def test_format_1_keeps_every_value(kept):
    def holds(new, old):
        if isinstance(old, dict):  # later versions may add fields, and compress otherwise
            if "tables" in old:  # whose notes are written anew when they are read
                old = old | {"notes": new["notes"]}
            return all(holds(new[key], old[key]) for key in old if key not in ("zlib", "format"))
        if isinstance(old, list):
            return len(new) == len(old) and all(map(holds, new, old))
        return new == old

    assert holds(json.loads(work_bytes(kept)), json.loads(FORMAT_1.read_bytes()))
    assert (kept.scene, kept.cursor, kept.scenario.qre.lam) == (2, 17, inf)
    assert kept.scenario.game.leaf_payoffs[4][0] == Fraction(4, 3)
    assert kept.lesson.scenes[0].caption == '<b>Text</b>, "quoted" \\ and\nλ = ½'


def test_format_1_follows_the_papers_equations(kept):
    states = [horse_state(Fraction(tenths, 10)) for tenths in (3, 6, 8)]
    for _ in range(59):
        states = horse_update("mixed", states)
    assert_allclose(last_play(scenario_of(kept, "Plain")), [[float(s[0]) for s in states]])
    rows = [row for row in horse_rows(periods=8) if row[:2] == ("B", 1)]
    msd = horse_msd(rows, "impulse-response", "subject", "sum", 4, lambda _: Fraction(1, 2))
    assert_allclose(last(compare_groups(scenario_of(kept, "Data").comparison)).msd[0, 0], msd)


def test_format_1_draws_what_it_drew_when_it_was_saved(kept):
    drawn = [0.358055919806143, 0.8540082082861609, 0.7870106883403265]
    assert_allclose(last_play(kept.scenario)[0], drawn, rtol=1e-9)
    sample = scenario_of(kept, "Sample")
    assert sample.experiment.synthetic
    msd = last(compare_groups(replace(sample.comparison, rules=tuple(RULES)[:5]))).mean_msd
    assert_allclose(msd[[0, 4]], [250.19080555555556, 215.40781997965988], rtol=1e-9)
    played = play_session(HORSE, scenario_of(kept, "Played").play.session)
    assert played.periods[-1].totals == {0: 3, 2: 3}


def test_data_opens_without_its_csv_and_is_stored_once(write, tmp_path):
    files = [write(as_csv(horse_rows(treatments=name)[:-1]), f"{name}.csv") for name in "AB"]
    first, again = (START.with_experiment(load_experiment(files, HORSE)) for _ in "12")
    sample = START.with_experiment(make_sample(HORSE, 5))
    scenes = (again, first.with_payoff(0, 0, Fraction(7)), sample, replace(sample, seed=9))
    work = Work(first, Lesson("", tuple(map(Scene, scenes))))
    for file in files:
        file.unlink()
    assert same(reopened(work, tmp_path), work)
    plain = json.loads(work_bytes(work))
    assert (len(plain["games"]), len(plain["data"])) == (2, 2)


def test_what_is_left_out_takes_its_default(write):
    assert read_work(write('{"format": 1, "scenario": {}}', "a.json")) == Work(START)


def test_the_manuals_example_opens(write):
    page = (Path(__file__).parents[3] / "docs" / "scenario-format.md").read_text(encoding="utf-8")
    work = read_work(write(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1], "a.json"))
    assert work.scenario == work.lesson.scenes[0].scenario
    assert work.lesson.scenes[2].scenario.equilibria.trembles == (Fraction(1, 20),) * 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a.json is damaged: it ends too early"),
        ('{"format": 1,\n\n"scenario": {},}', "a.json is damaged at line 3"),
        ("[" * 100_000, "a.json is damaged"),
        ("[1]", "is no scenario or lesson"),
        ('{"format": 3, "anything": 0}', "a.json is from a newer version"),
        ('{"format": 1}', "at scenario: this is missing"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_says_why(write, text, message):
    with pytest.raises(InputError, match=message):
        read_work(write(text, "a.json"))


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("scenario.periods", 0, "scenario.periods: 0 is outside its range, 1 to 1,000,000."),
        ("scenario.peroids", 9, 'scenario: "peroids" is unknown. It is misspelt, or from a newer'),
        ("scenario.seed", "7", 'scenario.seed: expected a whole number, but found "7".'),
        ("scenario.game", "a.efg", 'scenario.game: there is no game "a.efg".'),
        ("scenario.settings.step", 0.3, "scenario.settings.step: whole steps of 0.3 do not"),
        ("scenario.population.start.0", 0.5, "scenario.population.start: the probabilities of"),
        ("scenario.pinned.0.rule", "x", 'scenario.pinned[0].rule: "x" is unknown.'),
        ("scenario.play.setup.rule", "x", 'scenario.play.setup.rule: "x" is not impulse-response'),
        ("scenario.classroom", {"setup": {"plays": 7}}, 'scenario.classroom.setup.plays: "7" is'),
        ("scenario.classroom", {"setup": {"rule": "x"}}, 'scenario.classroom.setup.rule: "x" is'),
        ("lesson.scenes.1.scenario.selection.treatment", "C", "lesson.scenes[1].scenario.selec"),
        ("lesson.scenes.4.scenario.game", "horse", 'data["data 2"].groups[0]'),
        ("games.game 1.2", "q", 'games["game 1"], line 3: expected a node'),
        ("data.data 1.tables.0.lines.zlib", "AAAA", 'data["data 1"].tables[0].lines: the numbers'),
        ("scene", 5, "scene: 5 is outside its range, 0 to 4."),
    ],
)
def test_a_wrong_value_is_named_with_its_place(write, place, value, message):
    plain = json.loads(FORMAT_1.read_bytes())
    *above, key = (int(key) if key.isdigit() else key for key in place.split("."))
    at(plain, above)[key] = value
    with pytest.raises(InputError, match=re.escape(f"a.json is damaged at {message}")):
        read_work(write(json.dumps(plain), "a.json"))


def test_a_mangled_file_is_refused_or_can_be_saved_again(write, tmp_path):
    messages = []
    for seed in range(150):
        try:
            work = read_work(write(mangled(seed), "a.json"))
        except InputError as error:
            messages.append(str(error))
        else:
            assert same(reopened(work, tmp_path), work)
    assert 75 < len(messages) < 140
    assert all(re.match(r"a\.json is (damaged|from a newer)", message) for message in messages)


def test_a_scenario_is_not_opened_along_with_other_files(write):
    with pytest.raises(InputError, match="Open it alone"):
        open_files(START, [write(as_csv(horse_rows())), FORMAT_1])


def test_nothing_is_saved_that_would_be_too_large_to_open(kept, monkeypatch):
    monkeypatch.setattr("core.scenario.file._MAX_MEGABYTES", 0.001)
    with pytest.raises(InputError, match="could not be opened"):
        work_bytes(kept)
