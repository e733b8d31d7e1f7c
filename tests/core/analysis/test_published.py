from fractions import Fraction

import pytest

from core.analysis.published import published_for
from core.errors import InputError
from core.tables.analysis.catalogue import TABLES
from core.tables.analysis.printed import is_published, published_table
from core.tables.csv import csv_text
from core.tables.latex import latex_text
from tests import games
from tests.games import HORSE


def rows(table, treatment=None, game=HORSE):
    return published_table(game, table, treatment).table.rows


def test_footnote_16_follows_from_table_a21():
    tests = {row[0]: row for row in rows("rules") if row[1] == "IR – RL"}
    assert tests["long-run partners"][-2:] == (pytest.approx(0.0108, abs=5e-5), "Wilcoxon, normal")
    assert [name for name, row in tests.items() if row[-2] < 0.05] == ["long-run partners"]
    assert tests["long-run strangers"][2:4] == (17, 8)  # one tie


def test_the_minima_of_table_a21():
    minima = [row[2:] for row in rows("msd") if row[1] == "# min"]
    assert minima == [(11, 5, 2, 0), (6, 9, 1, 2), (2, 7, 7, 2)]


def test_table_a21_agrees_with_the_counts_in_the_papers_text():
    ahead = {
        pair: [row[3] for row in rows("rules") if row[1] == pair]
        for pair in ("IR – 1-step", "IR – Mixed")
    }
    assert ahead == {"IR – 1-step": [11, 10, 6], "IR – Mixed": [11, 9, 5]}


def test_table_1_agrees_with_the_share_of_pure_choices_in_the_text():
    overall = [row[2:] for row in rows("strategies", "short-run strangers") if row[1] == "overall"]
    pure = sum(row[0] + 1 - row[-2] for row in overall) / 3
    assert dict(rows("shares", "short-run strangers"))["pure"] == round(pure, 2)


def test_the_numbers_follow_the_moves_and_payoffs_and_not_the_file():
    other = games.game(games.HORSE_R_FIRST)
    shares = {name: share for name, _, share in rows("outcomes", "long-run partners", other)}
    pays = dict(zip(other.leaf_names, other.leaf_payoffs, strict=True))
    assert {pays[name]: share for name, share in shares.items()} == {
        (3, 2, 2): 0.734,
        (1, 1, 1): 0.099,
    }
    informed = games.game(games.HORSE_R_FIRST.replace('p "" 3 1 0', 'p "" 3 2 "" { "R" "L" } 0'))
    for game in (HORSE.with_payoff(1, 0, Fraction(4)), informed, games.game(games.VOLUNTEERS)):
        assert published_for(game) is None
        with pytest.raises(InputError, match="No published numbers"):
            rows("msd", game=game)


@pytest.mark.parametrize("table", [name for name in TABLES if is_published(HORSE, name)])
def test_every_export_carries_the_citation(table):
    for treatment in (None, *published_for(HORSE).treatments):
        found = published_table(HORSE, table, treatment).table
        assert {len(row) for row in found.rows} == {len(found.columns)}
        assert all("Sadrieh" in text for text in (csv_text(found), latex_text(found)))


def test_the_screen_of_appendix_1_pays_172_only_with_28_plays_at_z4():
    counts = [[8, 12, 28, 24, 24], [8, 12, 28, 28, 24]]
    assert (counts @ HORSE.payoff_table[0]).tolist() == [156, 172]


def test_printed_msds_gain_no_digits():
    table = published_table(HORSE, "msd", "short-run strangers").table
    assert [table.text(0, column) for column in range(5)] == ["1", "277", "873", "877", "879"]
