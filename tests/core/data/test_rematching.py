"""A column "group" that holds those who met, as z-Tree and oTree write it."""

import json
import random
import shlex

import pandas as pd
import pytest

from core.data.formats.lab_files import read_own_format
from core.data.loading import load_experiment, read_experiment
from core.data.mapping.preview import Draft, complete
from core.errors import InputError
from core.game.library import load_game
from core.scenario.file import read_work, work_bytes
from core.scenario.lesson import Work
from core.scenario.opening import ImportWanted, open_files
from core.scenario.scenario import Scenario
from main import main

GAME = load_game("prisoners-dilemma")


def session(seed=0, every=1, periods=12):
    """Twelve subjects in pairs, who are drawn again after `every` periods."""
    pick, order, rows = random.Random(seed), list(range(1, 13)), []
    for period in range(periods):
        if period % every == 0:
            pick.shuffle(order)
        for seat, subject in enumerate(order):
            rows.append((period + 1, subject, seat // 2 + 1, pick.choice(("Cooperate", "Defect"))))
    return pd.DataFrame(rows, columns=["Period", "Subject", "Group", "Choice"])


def own_numbers(seed=0, every=1):
    """Six independent groups, each with its subjects 1 to 12."""
    parts = (session(seed + at, every).rename(columns={"Group": "Match"}) for at in range(6))
    return pd.concat(part.assign(Group=at) for at, part in enumerate(parts))


def restarting(title, new_groups):
    rows = session(every=4)
    supergame = (rows.Period - 1) // 4
    group = rows.Group + 6 * supergame * new_groups
    return rows.assign(Period=rows.Period - 4 * supergame, Group=group, **{title: supergame + 1})


STRANGERS, PARTNERS = session(), session(every=12)
# The files, and the number of independent groups of twelve in them.
REMATCHED = {
    "strangers": ([STRANGERS], 1),
    "between supergames": ([session(every=4)], 1),
    "once": ([session(every=6)], 1),
    "a new number for each pair": ([STRANGERS.assign(Group=lambda r: r.Group + 6 * r.Period)], 1),
    "partners renumbered": ([PARTNERS.assign(Group=lambda r: (r.Group + r.Period) % 6)], 1),
    "the match repeats the group": ([STRANGERS.assign(Match=STRANGERS.Group)], 1),
    "two matches in a group": (
        [STRANGERS.assign(Match=STRANGERS.Group % 2, Group=(STRANGERS.Group + 1) // 2)],
        1,
    ),
    "periods start again": ([restarting("Supergame", False)], 1),
    "periods start again in new groups": ([restarting("Supergame", True)], 1),
    "the supergame is called a match": ([restarting("Match", True)], 1),
    "sessions": ([pd.concat(session(at).assign(Session=at) for at in range(3))], 3),
    "oTree's sessions": (
        [pd.concat(session(at).assign(**{"session.code": f"x{at}"}) for at in range(2))],
        2,
    ),
    "a file for each session": ([session(1), session(2)], 2),
}


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def saved(*frames):
        paths = [tmp_path / f"lab {at}.csv" for at in range(len(frames))]
        for frame, path in zip(frames, paths, strict=True):
            frame.to_csv(path, index=False)
        return paths

    return saved


def mended(paths, capsys):
    """The file that the refusal's own command makes."""
    assert main(["compare", *map(str, paths), "--game", "prisoners-dilemma"]) == 2
    message = capsys.readouterr().err
    assert "subjects move between groups" in message
    output = paths[0].with_name("mended.csv")
    assert not main([*shlex.split(message.split("`")[1])[1:], "--output", str(output)])
    return output


def shapes(experiment):
    """Each group's periods, subjects and matches."""
    return [(g.periods, len(g.subjects[0]), (g.seats[:, 0] >= 0).sum()) for g in experiment.groups]


@pytest.mark.parametrize("case", REMATCHED)
def test_the_window_imports_and_a_command_names_the_line_that_mends(saved, capsys, case):
    frames, groups = REMATCHED[case]
    paths = saved(*frames)
    with pytest.raises(ImportWanted, match="move between groups"):
        open_files(Scenario.of(GAME), paths)
    assert shapes(load_experiment([mended(paths, capsys)], GAME)) == [(12, 12, 72)] * groups
    proposed = complete(Draft(tuple(paths), GAME)).imported.experiment
    assert shapes(proposed) == [(12, 12, 72)] * groups


def test_the_dialog_says_that_it_takes_numbered_parts_for_the_same_people(saved):
    notes = complete(Draft(tuple(saved(restarting("Block", True))), GAME)).imported.notes
    assert any('If each has people of its own, choose "Block" as the group' in n for n in notes[:2])


def test_a_partners_treatment_keeps_its_groups(saved, capsys):
    partners = PARTNERS.assign(Treatment="partners", Subject=[1, 2] * 72)
    paths = saved(pd.concat([partners, STRANGERS.assign(Treatment="random strangers")]))
    both = load_experiment([mended(paths, capsys), *saved(partners)], GAME)
    assert shapes(both) == [(12, 12, 72)] + [(12, 2, 12)] * 6


def test_sessions_under_an_unknown_title_are_asked_for(saved):
    second = session(1, periods=8).assign(Sitzung=2, Group=lambda r: r.Group + 6)
    second = pd.concat([second, session(2).assign(Sitzung=3, Group=lambda r: r.Group + 12)])
    (path,) = saved(pd.concat([STRANGERS.assign(Sitzung=1), second]))
    with pytest.raises(InputError, match="group=SESSION"):
        load_experiment([path], GAME)
    main(["convert", str(path), "--column", "group=Sitzung", "match=group", "--output", "new.csv"])
    mended = load_experiment([path.with_name("new.csv")], GAME)
    assert shapes(mended) == [(12, 12, 72), (8, 12, 48), (12, 12, 72)]


INDEPENDENT = {
    "partners": PARTNERS,
    "each group numbers its own": own_numbers(),
    "and many are absent": own_numbers().sample(frac=0.4, random_state=1),
    "and keep their matches": own_numbers(every=12),
    "and play one period": own_numbers().query("Period == 1"),
    "and the periods count on": own_numbers().assign(Period=lambda r: r.Period + 12 * r.Group),
    "and matches have numbers of their own": own_numbers().assign(
        Match=lambda r: r.Match + 6 * r.Group
    ),
    "pairs of subjects 1 and 2, in numbered matches": PARTNERS.assign(
        Subject=[1, 2] * 72, Match=lambda r: r.Group + 6 * r.Period
    ),
    "sessions of partners, told apart by their sequence of games": pd.concat(
        session(at, every=12).assign(Sequence=order, Group=lambda r, at=at: r.Group + 6 * at)
        for at, order in enumerate(("AB", "BA"))
    ),
    "other partners in another treatment": pd.concat(
        session(at, every=12).assign(Treatment=at, Period=lambda r, at=at: r.Period + 12 * at)
        for at in range(2)
    ),
}


@pytest.mark.parametrize("case", INDEPENDENT)
def test_independent_groups_open_as_they_are(saved, case):
    rows = INDEPENDENT[case]
    groups = rows.filter(["Treatment", "Group"]).drop_duplicates()
    assert len(load_experiment(saved(rows), GAME).groups) == len(groups)


def test_the_user_can_say_that_they_are_other_people(saved, capsys):
    line = ["convert", str(*saved(STRANGERS)), "--game", "prisoners-dilemma", "--column"]
    assert main([*line, "group=Group"]) == 2
    assert "choose Group+Subject as the subject" in capsys.readouterr().err
    assert not main([*line, "group=Group", "subject=Group+Subject"])
    assert "6 groups" in capsys.readouterr().err


def test_a_scenario_that_holds_such_data_opens_whole_with_a_note(saved, write):
    (path,) = saved(STRANGERS)
    with pytest.raises(InputError, match="move between groups"):
        load_experiment([path], GAME)
    experiment = read_experiment((read_own_format(path, path.name, "utf-8"),), GAME, None)
    scenario = Scenario.of(GAME).with_experiment(experiment).with_scoring(initial="observed")
    plain = json.loads(work_bytes(Work(scenario))) | {"format": 1}
    opened = read_work(write(json.dumps(plain), "old.json")).scenario.experiment
    assert sum(group.counted[:, 0].sum() for group in opened.groups) == len(STRANGERS)
    assert any("move between groups" in note for note in opened.notes)
