"""A class as data: at the command line, in the window's opening, and on the projector."""

import csv
import io
import random
from dataclasses import replace

import numpy as np
import pytest

from core import api
from core.analysis.group_batch import in_batches
from core.analysis.msd import Scoring
from core.analysis.observed import action_counts
from core.analysis.replay import replay
from core.commands.run import run_command
from core.data.loading import load_experiment
from core.errors import InputError
from core.fitting.ranking import rank_models
from core.fitting.study import Study
from core.game.library import load_game
from core.jobs import last
from core.rules.registry import RULES
from core.scenario.opening import open_files, read_again
from core.scenario.scenario import Scenario
from core.simulate.engine import Engine
from core.simulate.matching import Recorded
from core.solve.strategies import has_perfect_recall
from core.teaching.classroom import requests
from core.teaching.classroom.data import class_experiment
from core.teaching.classroom.paths import class_path, predicted_path
from tests.classes import CODE, KEY, Hall, unruly_class
from tests.experiments import HEADER, as_csv, horse_rows
from tests.games import (
    HORSE,
    HORSE_R_FIRST,
    POKER,
    game,
    random_game,
    rock_paper_scissors,
    simultaneous_text,
)

GAMES = [HORSE, game(POKER), game(rock_paper_scissors()), load_game("centipede")]
GAMES += [load_game("absent-minded-driver"), random_game(6)]
GAMES += [game(simultaneous_text(labels, lambda _: (1, 2))) for labels in ("12", ("=a", "x=2; y"))]
CLASSES = [(tree, seed) for tree in GAMES for seed in range(6)]
# Where a player forgets, everyone against everyone has no replay.
CLASSES = [(t, seed) for t, seed in CLASSES if seed % 3 < 2 or has_perfect_recall(t)]
RULE = RULES["impulse-response"]({})


def printed(capsys, *words):
    run_command(words[0], [str(word) for word in words[1:]])
    return capsys.readouterr().out


def rows_in(text):
    return list(csv.DictReader(io.StringIO(text)))


def peoples_totals(room):
    totals = np.zeros((room.closed, room.game.action_count))
    for student in room.students.values():
        for turn in (turn for turn in student.turns if turn.who == "human"):
            totals[turn.period - 1, np.equal(room.game.row_player, student.player)] += turn.counts
    return totals / room.setup.plays


@pytest.mark.parametrize(("tree", "seed"), CLASSES)
def test_an_unruly_class_is_replayed_and_printed_and_only_its_people_count(
    tree, seed, tmp_path, capsys
):
    hall = unruly_class(tree, seed, students=13)
    room, experiment = hall.room, class_experiment(hall.room)
    totals = peoples_totals(room)
    assert action_counts(experiment, None).sum(axis=0) == pytest.approx(totals.sum(axis=0))
    path = class_path(room)
    np.testing.assert_allclose(path.play, tree.shares(totals, axis=1))
    assert np.nansum(path.outcomes, axis=1) == pytest.approx(1.0 * totals.any(axis=1))
    groups = experiment.select(None)
    fits = replay(experiment, groups, RULE, Scoring(), 0)
    assert len(fits) == len(groups)
    assert all(np.isfinite(fit.msd) for fit in fits.values())
    predicted = predicted_path(experiment, RULE, room.closed, room.closed + 2)
    assert (np.isnan(predicted[:-2]) == np.isnan(path.play)).all()
    assert np.isfinite(predicted[-2:]).all()

    text = printed(capsys, "convert", hall.save(tmp_path / "a.class"))
    assert not any(secret in text for secret in (CODE, KEY, "Name", room.students["1"].digest))
    (tmp_path / "a.csv").write_text(text)
    again = load_experiment([tmp_path / "a.csv"], tree)
    for own, other in zip(experiment.groups, again.groups, strict=True):
        np.testing.assert_allclose(own.choices, other.choices)
        assert (own.seats == other.seats).all()
        assert (own.counted == other.counted).all()
        assert (own.chance is None) == (other.chance is None)


@pytest.mark.parametrize(("tree", "seed"), CLASSES[:12])
def test_an_unruly_class_is_ranked_on_each_persons_choices_after_their_first(tree, seed):
    room = unruly_class(tree, seed, students=13).room
    experiment = class_experiment(room)
    study = Study(experiment, experiment.treatments[0])
    ranking = last(rank_models(study, ["replicator"], ["uniform", "repeat"]))
    assert len(ranking.scored) == 3
    assert all(np.isfinite(one.score) for one in ranking.scored)
    later = {
        s.label: (sum(t.who == "human" for t in s.turns) - 1) * len(tree.player_infosets[s.player])
        for s in room.students.values()
    }
    scored = {subject.name: round(subject.choices) for subject in ranking.subjects}
    assert scored == {label: count for label, count in later.items() if count > 0}


@pytest.mark.parametrize("initial", ["observed", "mean"])
def test_no_replay_starts_from_a_bots_choice_or_a_default_move(initial):
    hall = Hall(HORSE, 10, periods=2)
    hall.period(lambda student: [[10, 90]] if student.label != "1" else None)
    hall.period(lambda _: [[10, 90]])
    experiment = class_experiment(hall.room)
    (batch,) = in_batches(experiment, experiment.select(None), initial)
    people = batch.counted.any(axis=0)
    assert people.sum() == 2 * 10
    assert set(batch.start[people].round(9)) == {0.1, 0.9}


def test_chance_is_recorded_where_a_match_is_one_play():
    hall = Hall(GAMES[1], 2, plays=1, periods=20)
    for _ in range(20):
        hall.period(lambda s: [[0, 1]] * (2 - s.player))
    (group,) = class_experiment(hall.room).groups
    ann = next(student for student in hall.room.students.values() if student.player == 0)
    cards = [group.chance.draws[code] for code in group.chance.codes[:, 0]]
    assert cards == [("High",) if turn.points == 2 else ("Low",) for turn in ann.turns]


def test_a_latecomer_with_one_row_in_a_game_of_one_is_no_typing_error():
    hall = Hall(GAMES[4], 3, matching="partners", periods=12)
    for period in range(12):
        if period == 10:
            hall.join()
        hall.period(lambda _: [[40, 60]])
    assert [group.periods for group in class_experiment(hall.room).groups] == [12, 12, 12, 1]


def test_a_prediction_is_the_rule_run_from_the_first_period_whatever_followed():
    firsts, pick = [20, 70, 45], random.Random(0)
    hall = Hall(HORSE, 3, periods=12)
    hall.period(lambda s: [[100 - firsts[s.player], firsts[s.player]]])
    start = np.array([[share] for n in firsts for share in (1 - n / 100, n / 100)])
    engine = Engine(HORSE, RULE, start, Recorded(np.zeros((12, 3, 1), dtype=np.intp)))
    expected = next(engine.run(12)).play[..., 0, 0]
    for closed in (1, 2, 3):
        found = predicted_path(class_experiment(hall.room), RULE, closed, 12)
        np.testing.assert_allclose(found, expected)
        hall.period(lambda s: hall.any_choice(s, pick))


@pytest.mark.parametrize("plays", [1, 100])
def test_a_latecomers_choice_is_no_part_of_a_predictions_start(plays):
    def predicted(late):
        hall = Hall(HORSE, 12, periods=4, plays=plays)
        hall.period(lambda s: [[plays, 0] if s.seat.slot or s.group else [0, plays]])
        for _ in range(12):
            hall.join()
        for _ in range(2):
            hall.period(lambda s: [late if int(s.label) > 12 else [plays, 0]])
        return predicted_path(class_experiment(hall.room), RULE, 3, 4)

    path = predicted([0, plays])
    np.testing.assert_allclose(path[0], [0.75, 0.25] * 3)
    np.testing.assert_array_equal(path, predicted([plays, 0]))


def test_the_flow_is_where_the_peoples_plays_ended():
    hall = Hall(HORSE, 3)
    assert class_path(hall.room).play.shape == (0, 6)
    hall.period(lambda s: [[25, 75]] if s.player == 0 else [[0, 100]])
    hall.do(requests.close_period)
    first, second = class_path(hall.room).outcomes
    assert sorted(first) == [0, 0, 0, 0.25, 0.75]
    assert np.isnan(second).all()


@pytest.fixture
def record(tmp_path):
    return Hall(GAMES[2], 12, rehearsal=True, periods=4).rehearse().save(tmp_path / "any name")


@pytest.mark.parametrize(
    "words",
    [
        ["compare"],
        ["convert"],
        ["earnings"],
        ["analyse", "--table", "outcomes"],
        ["fit", "--model", "replicator"],
        ["rank", "--model", "replicator"],
    ],
    ids=lambda words: words[0],
)
def test_a_record_brings_its_game_and_a_rehearsal_stays_synthetic(words, record, capsys):
    rows = rows_in(printed(capsys, words[0], record, *words[1:]))
    assert rows
    assert all("synthetic" in " ".join(row.values()) for row in rows)
    with pytest.raises(InputError, match="own game"):
        printed(capsys, words[0], record, *words[1:], "--game", "horse")


def test_python_and_the_window_open_a_record_with_its_game(record):
    assert len(api.compare(record)) == 2 * 4
    opened = open_files(replace(Scenario.of(HORSE), counts="L"), [record])
    assert opened.game == GAMES[2]
    assert opened.experiment.synthetic
    with pytest.raises(InputError, match="own game"):
        open_files(Scenario.of(HORSE), [record], game="horse")


def test_a_record_beside_a_file_lets_none_of_its_personal_columns_in(tmp_path, write):
    record = Hall(HORSE, 6, rehearsal=True, periods=2).rehearse().save(tmp_path / "a.class")
    rows = [(*row, "someone@example.org") for row in horse_rows(periods=2)]
    assert not open_files(Scenario.of(HORSE), [record]).notice
    opened = open_files(Scenario.of(HORSE), [record, write(as_csv(rows, f"{HEADER},email"))])
    assert not any("email" in table.columns for table in opened.experiment.tables)
    assert '"email"' in opened.notice
    assert len(opened.experiment.tables) == 2


def test_neither_the_counted_action_nor_the_order_of_actions_changes_a_class(tmp_path, write):
    hall = Hall(HORSE, 3)
    hall.period(lambda _: [[20, 80]])
    record, scenario = hall.save(tmp_path / "a.class"), Scenario.of(HORSE)
    scenario = open_files(scenario, [record]).applied_to(scenario)
    counted = read_again(scenario, HORSE, "L").experiment
    assert counted.groups[0].choices.ravel().tolist() == [0.2, 0.8] * 3
    other = open_files(scenario, [record, write(HORSE_R_FIRST, "r.efg")]).experiment
    assert other.groups[0].choices.ravel().tolist() == [0.8, 0.2] * 3
    assert any("another tree" in note for note in other.notes)


def test_two_classes_are_one_data_set_with_groups_of_their_own(tmp_path):
    halls = [unruly_class(HORSE, 6 * n, students=9) for n in (1, 2)]
    paths = [hall.save(tmp_path / f"{n}.class") for n, hall in enumerate(halls)]
    experiment = open_files(Scenario.of(HORSE), paths).experiment
    assert len(experiment.groups) == sum(len(class_experiment(h.room).groups) for h in halls)


def test_a_class_in_which_no_student_played_has_no_data(tmp_path):
    hall = Hall(HORSE, 2)
    hall.do(requests.close_period)
    with pytest.raises(InputError, match="no data yet"):
        api.compare(hall.save(tmp_path / "a.class"))


@pytest.mark.parametrize(
    ("choice", "cause"),
    [("rock=20; paper=70", "sum to 90"), ("rock=20; stone=80", "stone"), ("rock=100; x", '"x"')],
)
def test_a_mixture_must_share_out_all_plays_among_the_actions(choice, cause, write):
    text = "period,subject,role,choice\n1,a,1,Scissors = 30;rock=70\n1,b,2,{}\n"
    tree = GAMES[2]
    (group,) = load_experiment([write(text.format("paper"))], tree).groups
    assert group.choices.ravel().tolist() == [0.7, 0, 0.3, 0, 1, 0]
    with pytest.raises(InputError, match=f"line 3.*{cause}"):
        load_experiment([write(text.format(choice))], tree)
