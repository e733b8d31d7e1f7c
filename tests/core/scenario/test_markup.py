import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.scenario.markup import paragraphs


def read(line):
    """Bold in capitals, and maths in brackets."""
    (paragraph,) = paragraphs(line)
    return "".join(
        f"[{span.text}]" if span.is_maths else span.text.upper() if span.bold else span.text
        for span in paragraph.spans
    )


@pytest.mark.parametrize(
    "line",
    [
        *("$5 and $10", "from $5-$10", "5$ or 10$", "a $ b $ c", "$", "$$", "2 ** 3 ** 4", "**a"),
        *("<b>a</b> &amp;", "-1 is less", "1.5 is more", "p* and q*", r"C:\temp"),
    ],
)
def test_what_only_looks_like_a_mark_stays_as_typed(line):
    assert read(line) == line


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("a **b c** d", "a B C d"),
        ("pay $5 if $x > 1$.", "pay $5 if [$x > 1$]."),
        ("$a**b**c$", "[$a**b**c$]"),
        ("**if $x$ then**", "IF [$x$] THEN"),
        (r"\$x\$ and \*\*a\*\*", "$x$ and **a**"),
        ("$$ x $$", "[$$ x $$]"),
    ],
)
def test_marks(line, shown):
    assert read(line) == shown


def test_each_line_is_a_paragraph_or_an_item():
    found = [(each.marker, each.depth) for each in paragraphs("a\n\n- b\n  - c\n12. d\n")]
    assert found == [("", 0), ("", 0), ("•", 1), ("–", 2), ("12.", 1)]


@given(st.text("ab$*\\- \n{<"))
def test_no_letter_is_lost(text):
    shown = "".join(span.text for each in paragraphs(text) for span in each.spans)
    assert [c for c in shown if c in "ab{<"] == [c for c in text if c in "ab{<"]
