"""A Qualtrics export has more rows of header than its titles."""

import pandas as pd
import pytest

from core.api import InputError, compare, convert

TITLES = ["StartDate", "EndDate", "ResponseId", "Q1", "Q2"]
QUESTIONS = ["Startdatum", "Enddatum", "Antwort-ID", "Your choice,\nplease", "Sure?"]
IDS = [f'{{"ImportId":"QID{at}"}}' for at in range(5)]
CHOICES = ["Defect", "Cooperate", "Defect", "Defect"]
ANSWERS = [["2031-01-01", "2031-01-02", f"R_{at}", own, "yes"] for at, own in enumerate(CHOICES)]


def read(path, rows, titles=TITLES):
    frame = pd.DataFrame(rows, columns=titles)
    if path.suffix == ".xlsx":
        frame.to_excel(path, index=False)
    else:
        frame.to_csv(path, index=False, sep="\t" if path.suffix == ".tsv" else ",")
    return convert(path, game="prisoners-dilemma", column={"choice": "Q1"})


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx"])
@pytest.mark.parametrize("above", [[QUESTIONS, IDS], [QUESTIONS], [IDS], []])
def test_only_the_answers_are_read(tmp_path, name, above):
    frame = read(tmp_path / name, above + ANSWERS)
    assert frame.choice.tolist() == CHOICES
    assert any("Qualtrics" in note for note in frame.attrs["notes"]) == bool(above)


def test_titles_may_repeat(tmp_path):
    frame = read(tmp_path / "a.csv", [QUESTIONS, IDS, *ANSWERS], [*TITLES[:4], "Q1"])
    assert frame.choice.tolist() == CHOICES


def test_a_fault_keeps_its_line(tmp_path):
    with pytest.raises(InputError, match=r"line 9.*Maybe"):
        read(tmp_path / "a.csv", [QUESTIONS, IDS, *ANSWERS, ["1", "2", "R_9", "Maybe", "no"]])


def test_a_survey_without_answers_is_refused(tmp_path):
    with pytest.raises(InputError, match="no rows below the header"):
        read(tmp_path / "a.csv", [QUESTIONS, IDS])


def test_questions_named_as_the_fields_need_no_import(tmp_path):
    rows = [QUESTIONS[:3], IDS[:3], [1, "a", "Defect"], [1, "b", "Defect"]]
    path = tmp_path / "a.csv"
    pd.DataFrame(rows, columns=["period", "subject", "choice"]).to_csv(path, index=False)
    assert len(compare(path, game="prisoners-dilemma", rule="reinforcement")) == 1
