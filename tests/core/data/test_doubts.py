"""Data that could be read, but would too often be read wrongly."""

import json

import numpy as np
import pytest

from core.analysis.comparison import Comparison, compare_groups
from core.analysis.msd import Scoring
from core.api import compare
from core.data.formats.lab_files import read_own_format
from core.data.loading import load_experiment, read_experiment
from core.errors import InputError
from core.fitting.ranking import rank_models
from core.fitting.study import Study
from core.game.library import load_game
from core.jobs import last
from core.scenario.file import read_work, work_bytes
from core.scenario.lesson import Work
from core.scenario.scenario import Scenario
from main import main
from tests.experiments import HEADER, as_csv, horse_msd, horse_rows
from tests.games import HORSE

ROWS = horse_rows(periods=6)
DOUBTFUL = {
    "too small to pass for counts": [(*row[:-1], row[-1] % 3) for row in ROWS],
    "numbers 0 to 50": [(*row[:-1], row[-1] // 2) for row in ROWS],
    "player 3 never appears in treatment": [r for r in ROWS if (r[0], r[4]) != ("B", 3)],
    '"Hl" and "hL" differ only in letter case': [
        ({"A": "Hl", "B": "hL"}[r[0]], f"{r[0]}{r[1]}", *r[2:]) for r in ROWS
    ],
    'groups "X" and "x" differ only in letter case': [
        ("A", "xX"[r[1] - 1], r[2], f"{r[1]}-{r[3]}", r[4], f"{r[1]}-{r[5]}", r[6])
        for r in ROWS
        if r[0] == "A"
    ],
}


def load(*paths, game=HORSE):
    return load_experiment(paths, game)


def as_format_1(experiment, write):
    scenario = Scenario.of(HORSE).with_experiment(experiment).with_scoring(initial="observed")
    plain = json.loads(work_bytes(Work(scenario)))
    return read_work(write(json.dumps(plain | {"format": 1}), "old.json")).scenario


@pytest.mark.parametrize("cause", DOUBTFUL)
def test_a_file_is_refused_but_a_scenario_that_holds_it_opens_whole(write, cause):
    path = write(as_csv(DOUBTFUL[cause]))
    with pytest.raises(InputError, match=cause):
        load(path)
    table = read_own_format(path, path.name, "utf-8")
    opened = as_format_1(read_experiment((table,), HORSE, None), write)
    assert sum(g.counted.sum() for g in opened.experiment.groups) == 2 * len(DOUBTFUL[cause])
    assert opened.experiment.doubts[0].note in opened.experiment.notes
    if "never appears" in cause:
        with pytest.raises(InputError, match=cause):
            last(rank_models(Study(opened.experiment, "B")))
    again = write(work_bytes(Work(opened)).decode(), "new.json")
    assert read_work(again).scenario.experiment.notes == opened.experiment.notes


@pytest.mark.parametrize("own_labels", [True, False])
def test_an_import_keeps_apart_what_differs_in_case(write, capsys, own_labels):
    rows = [({"A": "Hl", "B": "hL"}[r[0]], f"{r[0] * own_labels}{r[1]}", *r[2:]) for r in ROWS]
    path = write(as_csv(rows))
    with pytest.raises(InputError, match="letter case"):
        load(path)
    assert main(["convert", str(path), "--game", "horse"]) == 2
    assert "letter case" in capsys.readouterr().err
    main(["convert", str(path), "--letter-case", "apart"])
    apart = load(write(capsys.readouterr().out, "apart.csv"))
    assert apart.treatments == ("Hl (1)", "hL (2)")
    assert len(apart.groups) == 4
    if own_labels:
        main(["convert", str(path), "--letter-case", "same"])
        assert load(write(capsys.readouterr().out, "same.csv")).treatments == ("Hl",)


def test_a_slip_of_case_inside_a_group_is_one_treatment(write):
    rows = [(r[0].lower() if r[2] == 3 else r[0], *r[1:]) for r in ROWS]
    assert load(write(as_csv(rows))).treatments == ("A", "B")


def test_a_player_whom_play_never_came_to_needs_no_row(write):
    path = write("period,subject,role,choice\n1,a,1,Refuse\n2,a,1,Refuse\n")
    assert load(path, game=load_game("trust")).groups[0].seats is not None


def test_files_that_number_their_groups_alike_keep_them_apart(write):
    ann, bo = (horse_rows(seed, ("A",), groups=1, periods=5) for seed in (1, 2))
    both = compare(write(as_csv(ann), "ann.csv"), write(as_csv(bo), "bo.csv"), rules=["mixed"])
    expected = {"ann": horse_msd(ann, "mixed"), "bo": horse_msd(bo, "mixed")}
    assert dict(zip(both.group, both.msd, strict=True)) == pytest.approx(expected)


def test_files_that_share_out_one_group_stay_one_group(write):
    rows = horse_rows(1, ("A",), groups=1, periods=6)
    early, late = ([r for r in rows if (r[2] > 3) == after] for after in (False, True))
    (group,) = load(write(as_csv(early), "early.csv"), write(as_csv(late), "late.csv")).groups
    assert group.periods == 6


def test_only_people_are_scored_unless_asked(write):
    rows = horse_rows(1, ("A",), groups=1)
    path = write(as_csv([(*r, "human" if r[3] == 10 else "bot") for r in rows], f"{HEADER},who"))
    person = horse_msd(rows, "mixed", counted=lambda row: row[3] == 10)
    assert compare(path, rules=["mixed"]).msd.item() == pytest.approx(person)
    everyone = compare(path, rules=["mixed"], who="anyone").msd.item()
    assert everyone == pytest.approx(horse_msd(rows, "mixed"))
    old = as_format_1(load(path), write)  # which counted all rows
    again = read_work(write(work_bytes(Work(old)).decode(), "new.json")).scenario
    assert all(each.experiment.groups[0].counted.all() for each in (old, again))


def test_single_actions_start_at_their_mean_and_frequencies_where_they_are(write):
    rows = horse_rows(3, groups=1)
    pure = [(*r[:-1], 100 * (r[-1] > 40)) for r in rows if r[0] == "A"]
    path = write(as_csv(pure + [r for r in rows if r[0] == "B"]))
    usual, mean, observed = (
        compare(path, rules=["reinforcement"], **more).msd.tolist()
        for more in ({}, {"initial": "mean"}, {"initial": "observed"})
    )
    assert usual == [mean[0], observed[1]]
    assert not np.isclose(mean, observed).any()


def test_outcomes_without_roles_ignore_who_sat_where(write):
    text = "period,subject,match,choice\n1,a,1,Cooperate\n1,b,1,Defect\n"
    experiment = load(write(text), game=load_game("prisoners-dilemma"))
    compared = last(compare_groups(Comparison(experiment, "all", None, (), Scoring(), 0)))
    assert compared.pooled.outcomes.tolist() == [[0, 0.5, 0.5, 0]]
