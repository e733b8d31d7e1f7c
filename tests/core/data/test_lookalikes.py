"""Files that would load, and mean something else than they seem to."""

import pandas as pd
import pytest

from core.data.loading import load_experiment
from core.data.mapping.mapping import Mapping, Meaning
from core.data.mapping.preview import Draft, complete
from core.data.sheet import NeedsMapping
from core.errors import InputError
from core.game.library import load_game

DILEMMA = load_game("prisoners-dilemma")


def frame_of(choices, title="choice"):
    rows = [(at // 2 + 1, at % 2 + 1, choice) for at, choice in enumerate(choices)]
    return pd.DataFrame(rows, columns=["period", "subject", title])


def drafted(path, **given):
    return complete(Draft((path,), DILEMMA, mapping=Mapping(**given)))


@pytest.mark.parametrize("pair", [(0, 1), (1, 2), ("Cooperate", "Defect")])
def test_a_code_for_no_choice_is_not_a_count(write, pair):
    path = write(frame_of([*pair * 10, pair[0], 99]).to_csv(index=False))
    with pytest.raises(NeedsMapping, match=r"line 23.*99 .* looks like a code"):
        load_experiment([path], DILEMMA)
    assert drafted(path).imported.experiment is None
    meanings = tuple(map(Meaning, map(str, (*pair, 99)), ("Cooperate", "Defect", "")))
    assert drafted(path, actions=meanings).imported.summary.startswith("21 rows")


@pytest.mark.parametrize("counts", [(0, 100), (1, 100), (0, 50, 51), (1, 99, 98, 2)])
def test_counts_near_the_ends_stay_counts(write, counts):
    path = write(frame_of(counts * 12).to_csv(index=False))
    assert "counts out of 100" in load_experiment([path], DILEMMA).notes[0]


@pytest.mark.parametrize("title", ["coop", "cooperation"])
@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("TRUE", "FALSE"), ("yes", "no")])
def test_a_column_named_for_an_action_says_whether_it_was_taken(write, title, yes, no):
    draft = drafted(write(frame_of([yes, no] * 2, title).to_csv(index=False)))
    assert {m.value: m.means for m in draft.mapping.actions} == {yes: "Cooperate", no: "Defect"}


def test_a_sheets_row_above_its_header_is_no_title(tmp_path):
    frame = frame_of(["Defect"] * 6)
    first, *rest = frame.to_numpy().tolist()
    sorted_badly = pd.DataFrame([first, list(frame.columns), *rest])
    sorted_badly.to_excel(tmp_path / "a.xlsx", header=False, index=False)
    with pytest.raises(InputError, match="line 1: this looks like data"):
        load_experiment([tmp_path / "a.xlsx"], DILEMMA)


def test_the_dialog_points_to_its_encodings(tmp_path):
    frame_of(["Defect"] * 2).to_csv(tmp_path / "a.csv", encoding="utf-16")
    assert "Choose its encoding" in drafted(tmp_path / "a.csv").imported.problems[0]
