"""Under a title that says nothing, a column is judged by how its values spread over subjects."""

from dataclasses import replace

import pytest

from core.commands.run import run_command
from core.data.columns import sheet_of
from core.data.mapping.mapping import Filter, mapping_text
from core.data.mapping.preview import Draft, complete
from core.data.personal import without_personal
from core.errors import InputError
from core.rules.registry import RULES
from core.scenario.file import work_bytes
from core.scenario.lesson import Work
from core.scenario.opening import open_files
from core.scenario.scenario import Scenario
from tests.experiments import as_csv
from tests.games import game, rock_paper_scissors

GAME = game(rock_paper_scissors())
FIRST = "Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kim", "Lou"
NAMES = [f"{first} Quill" for first in FIRST]
ROWS = [
    (at // 4, period, at + 1, (at ^ period) + 1, "rock", name, NAMES[at ^ period], lab)
    for period in (1, 2, 3)
    for at, name in enumerate(NAMES)
    for lab in [("Bonn", "Köln", "Bonn")[at // 4]]
]
HEADER = "session,round,id,partner,choice,Q2,Q3,Lab"


def is_left_out(values, subjects=None, **more):
    """Of twelve subjects, each with two rows."""
    cells = {"subject": subjects or range(12), "q": values, **more}
    columns = {title: [str(cell) for cell in own] * 2 for title, own in cells.items()}
    (table,), _ = without_personal([sheet_of("a.csv", columns)])
    return "q" not in table.columns


@pytest.mark.parametrize(
    "values",
    [
        NAMES,
        [*NAMES[:10], *NAMES[:2]],
        [*NAMES[:3], *["NA", ""] * 4, "-"],
        [f"王{given}" for given in "伟芳娜敏静丽强磊军洋勇艳"],
        [f"{day}.03.1999" for day in range(1, 13)],
        [f"{at} Elm Street" for at in range(12)],
        [f"s77120{at:02}" for at in range(12)],
        range(532013001, 532013013),
    ],
)
def test_values_that_each_belong_to_one_subject_are_left_out(values):
    assert is_left_out(values)
    assert is_left_out(values, [0, 1, 2, 3] * 3, group=[at // 4 for at in range(12)])


@pytest.mark.parametrize(
    "values",
    [
        ["female"] * 6 + ["male"] * 5 + ["diverse"],
        ["economics"] * 8 + ["law", "art", "physics", "music"],
        [f"pair {at // 2}" for at in range(12)],
        [f"2031-03-0{at // 4}" for at in range(12)],
        list(RULES)[:12],
        range(18, 30),
        range(10231, 10243),
        range(150000, 270000, 10000),
        [f"{at}.3333333" for at in range(12)],
    ],
)
def test_factors_and_scores_stay(values):
    assert not is_left_out(values)


@pytest.mark.parametrize(("values", "stays"), [(range(128541, 128553), True), (NAMES, False)])
def test_a_title_of_earnings_keeps_only_numbers(values, stays):
    columns = {"subject": list(map(str, range(12))), "Gesamtgewinn": list(map(str, values))}
    assert ("Gesamtgewinn" in without_personal([sheet_of("a.csv", columns)])[0][0].columns) == stays


def test_types_that_go_with_a_number_in_each_group_stay():
    types, groups = ["buyer", "seller", "broker"] * 4, [at // 3 for at in range(12)]
    assert not is_left_out(types, [1, 2, 3] * 4, group=groups)


def test_a_person_is_known_over_treatments_and_over_small_files():
    assert is_left_out(NAMES[:6] * 2, [*range(6)] * 2, treatment="aaaaaabbbbbb")
    pairs = [sheet_of("a.csv", {"subject": "12", "q": NAMES[at : at + 2]}) for at in (0, 2, 4)]
    assert not any("q" in table.columns for table in without_personal(pairs)[0])


@pytest.mark.parametrize("labels", [("ann.lee3", "bo.ray12", "cy.fox7"), ("2345601", "2345688")])
def test_user_names_and_long_numbers_as_subjects_are_numbered(labels):
    (table,), _ = without_personal([sheet_of("a.csv", {"subject": labels})])
    assert table.columns["subject"][0] == "person 1"


def filtered(path, *filters):
    draft = complete(Draft((path,), GAME))
    return complete(replace(draft, mapping=replace(draft.mapping, filters=filters)))


def saved(draft):
    scenario = Scenario.of(GAME).with_experiment(draft.imported.experiment)
    return work_bytes(Work(scenario)).decode() + mapping_text(draft.mapping)


@pytest.mark.parametrize("column", ["Q2", "Q3"])
def test_a_filter_on_names_is_saved_without_them_and_finds_its_rows(write, capsys, column):
    path = write(as_csv(ROWS, HEADER))
    draft = filtered(path, Filter(column, NAMES[0], keep=False), Filter("Lab", "Bonn"))
    assert "Quill" not in saved(draft)
    assert '"Bonn"' in mapping_text(draft.mapping)
    mapping = write(draft.imported.experiment.tables[0].origin.mapping, "m.json")
    run_command("convert", [str(path), "--mapping", str(mapping)])
    by_digest = capsys.readouterr()
    run_command("convert", [str(path), "--where", f"{column}!={NAMES[0]}", "Lab=Bonn"])
    assert capsys.readouterr() == by_digest
    assert len(by_digest.out.splitlines()) == 1 + 21
    assert "Quill" not in by_digest.out + by_digest.err


def test_names_stay_out_when_a_filter_leaves_one_pair(write):
    pair = Filter("id", "1"), Filter("id", "2"), Filter("round", "1")
    assert "Quill" not in saved(filtered(write(as_csv(ROWS, HEADER)), *pair))


def test_names_stay_out_of_a_row_for_each_match(write):
    rows = [
        (period, at, at + 1, "rock", "paper", NAMES[at], NAMES[at + 1])
        for period in (1, 2)
        for at in range(0, 12, 2)
    ]
    draft = filtered(write(as_csv(rows, "round,id1,id2,choice1,choice2,left,right")))
    assert "Quill" not in saved(draft)


@pytest.mark.parametrize(
    ("where", "ending"),
    [
        (["Lab=Bon"], 'no row where Lab is Bon. The column has "Bonn" and "Köln".'),
        (["round=1", "Lab=Bon"], 'no row where Lab is Bon. The column has "Bonn" and "Köln".'),
        (["Lab=Köln", "id=1"], "no row where Lab is Köln and id is 1."),
        (["Lab=Köln", "id=1", "id=2"], "no row where Lab is Köln and id is 1 or 2."),
        (["Q2=Ann"], "no row where Q2 is Ann."),
        (["Q3=Ann"], "no row where Q3 is Ann."),
    ],
)
def test_a_filter_that_leaves_no_row_is_named(write, where, ending):
    with pytest.raises(InputError) as refusal:
        run_command("convert", [str(write(as_csv(ROWS, HEADER))), "--where", *where])
    assert str(refusal.value).endswith(ending)


@pytest.mark.parametrize("title", ["payoff", "total profit"])
def test_payoffs_are_offered_after_the_other_factors(write, title):
    rows = [(1, 1, 1, "rock", -1, "f"), (1, 2, 1, "paper", 1, "m")]
    path = write(as_csv(rows, f"period,subject,match,choice,{title},gender"))
    levels = open_files(Scenario.of(GAME), [path]).experiment.levels()
    assert levels == [("gender", "f"), ("gender", "m"), (title, "-1"), (title, "1")]
