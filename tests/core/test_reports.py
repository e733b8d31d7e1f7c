import csv
from dataclasses import replace
from math import inf, nan

from core.tables.csv import csv_text, tab_separated
from core.tables.latex import latex_text
from core.tables.table import Table

TABLE = Table(
    "Costs & 5% more",
    ("=name", "x_1"),
    (("=1+1", 1 / 3), ('a,\t"b"\n\\input{c}', nan), ("[d]", -inf), ("-2", -1e-9)),
    ("@note",),
    marked=frozenset({(0, 1)}),
    context=(("treatment", "+A"),),
)


def test_spreadsheets_get_every_digit_and_no_formula():
    expected = [
        ["treatment", "'=name", "x_1"],
        ["'+A", "'=1+1", repr(1 / 3)],
        ["'+A", 'a,\t"b"\n\\input{c}', ""],
        ["'+A", "[d]", "-inf"],
        ["'+A", "-2", "-1e-09"],
    ]
    assert list(csv.reader(csv_text(TABLE).splitlines(True))) == expected
    pasted = csv.reader(tab_separated(TABLE).splitlines(True), delimiter="\t")
    assert list(pasted) == [*expected, [], ["'@note"]]


def test_latex_takes_text_as_text():
    lines = latex_text(TABLE).splitlines()
    assert r"\caption{Costs \& 5\% more}" in lines
    assert lines[lines.index(r"\toprule") + 1 : lines.index(r"\bottomrule")] == [
        r"=name & x\_1 \\",
        r"\midrule",
        r"=1+1 & \textbf{0.333} \\",
        r'a, "b" \textbackslash{}input\{c\} & -- \\',
        r"{[}d{]} & $-$$\infty$ \\",
        r"-2 & 0.000 \\",
    ]


def test_synthetic_data_is_marked_in_every_form():
    marked = replace(TABLE, synthetic=True)
    for form in (csv_text, tab_separated, latex_text):
        assert "synthetic" in form(marked)
        assert "synthetic" not in form(TABLE)


def test_latex_sets_greek_and_keeps_characters_apart():
    source = latex_text(replace(TABLE, title="ε ≠ Δ, e\u0301 --- !`"))
    assert r"{$\varepsilon$ $\ne$ $\Delta$, é -{}-{}- !\textasciigrave{}}" in source
    assert "LuaLaTeX" not in source
    assert "LuaLaTeX" in latex_text(replace(TABLE, title="Игрок"))


def test_a_long_table_continues_with_every_row_once_and_its_notes_last():
    rows = tuple((f"row {at}", at) for at in range(80))
    pages = latex_text(replace(TABLE, rows=rows, marked=frozenset())).split(r"\clearpage")
    assert [page.count("row ") for page in pages] == [36, 36, 8]
    assert ["@note" in page for page in pages] == [False, False, True]
    assert [r"\toprule" in page for page in pages] == [True] * 3


def test_only_a_wide_table_gets_smaller_type():
    assert "\\centering\n" in latex_text(TABLE)
    assert r"\centering\scriptsize" in latex_text(replace(TABLE, columns=("x" * 80, "y")))
