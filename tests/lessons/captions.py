"""Checks every number in a scene's words against a value that a test works out.

The test of `04-trembles.json` is `test_04_trembles.py`:

    lesson = Captions("04-trembles")
    test_scene = lesson.test()
    lesson.no_numbers("The question")

    @lesson.scene("Two sets")
    def _(scene):
        assert ...  # what the words claim without a number
        return [len(equilibria(scene.scenario.game))]

A scene's function returns or yields one value for each number, in the order of the title, caption,
answer and notes. Nested lists and arrays are flattened. A percentage is given as a share.

Decimals and percentages must be right as rounded. Whole numbers and fractions must be exact, unless
"about" or the like stands before them. After "over" or "under", the value may also lie up to one
last digit on that side.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import pytest

from core.files import RESOURCES
from core.scenario.file import read_work

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
WHOLE = {word: at for at, word in enumerate(_SMALL.split())}
WHOLE |= {word: 20 + 10 * at for at, word in enumerate(_TENS.split())}
WHOLE |= {"thousand": 1000, "twice": 2}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}

_DIGITS = r"(?:\d{1,3}(?:,\d{3})+|\d+)"
_COUNT = rf"(?:{_DIGITS}|{'|'.join(WHOLE)})\b"
_NAMED = "player|level|game|lesson|table|figure|node|firm|type"
LABEL = re.compile(
    rf"\b(?:{_NAMED})s \d+(?:(?:,| and| or| to) \d+)*"
    rf"|\b(?:{_NAMED})[ -]\d+"
    r"|(?:(?<=\()|(?<=, )|(?<=\bin ))(?:19|20)\d\d\b"  # a year
    r"|_\d|_\{[^}]*\}|Ctrl\+\d",
    re.IGNORECASE,
)
LIST_ITEM = re.compile(r"^ *\d+\. ", re.MULTILINE)
NUMBER = re.compile(
    r"(?:\b(?P<hedge>about|around|near|nearly|roughly|over|more than|under|less than) \$?)?"
    r"(?P<minus>(?<![\w)}])[-−])?(?:"
    r"\\[dt]?frac\{(?P<over>\d+)\}\{(?P<under>\d+)\}"
    rf"|\b(?P<times>{_COUNT})(?:/| times? in (?:a )?| in (?=[a-z]))(?P<of>{_COUNT})"
    rf"|\b(?:(?P<parts>a|{_COUNT})[ -]|(?=half))(?P<part>{'|'.join(PARTS)})s?\b"
    rf"|(?<![^\W_])(?P<digits>{_DIGITS}(?:\.(?P<decimals>\d+))?)(?P<percent>\\?%)?"
    rf"|\b(?!one\b)(?P<word>{'|'.join(WHOLE)})\b"  # "one" is mostly a pronoun
    r"|(?P<sign>[¼½¾⅓⅔]))",
    re.IGNORECASE,
)
SIGNS = {"¼": "1/4", "½": "1/2", "¾": "3/4", "⅓": "1/3", "⅔": "2/3"}


@dataclass(frozen=True)
class Number:
    text: str
    value: Fraction
    unit: Fraction  # of its last digit
    is_rounded: bool
    hedge: str

    def allows(self, value):
        off, unit, slack = float(value) - float(self.value), float(self.unit), 1e-9
        if self.hedge in ("over", "more than"):
            return -slack <= off < unit
        if self.hedge in ("under", "less than"):
            return -slack <= -off < unit
        return abs(off) <= slack + (unit / 2 if self.is_rounded or self.hedge else 0)


def _whole(text):
    return int(text.replace(",", "")) if text[0].isdigit() else WHOLE.get(text.lower(), 1)


def _number(found):
    unit = Fraction(1)
    if found["digits"]:
        scale = 100 if found["percent"] else 1
        value = Fraction(found["digits"].replace(",", "")) / scale
        unit /= scale * 10 ** len(found["decimals"] or "")
    elif found["word"]:
        value = Fraction(_whole(found["word"]))
    else:
        if found["sign"]:
            value = Fraction(SIGNS[found["sign"]])
        elif found["part"]:
            value = Fraction(_whole(found["parts"] or "a"), PARTS[found["part"].lower()])
        else:
            top, bottom = found["over"] or found["times"], found["under"] or found["of"]
            value = Fraction(_whole(top), _whole(bottom))
        unit = value / 5  # "about a half" is 0.45 to 0.55
    is_rounded = bool(found["decimals"] or found["percent"])
    hedge = (found["hedge"] or "").lower()
    return Number(found[0], -value if found["minus"] else value, unit, is_rounded, hedge)


def numbers_in(text):
    words = LIST_ITEM.sub("", text).replace("**", "")
    return [_number(found) for found in NUMBER.finditer(LABEL.sub("#", words))]


def _flat(values):
    for value in values:
        yield from _flat(value) if isinstance(value, Iterable) else [value]


def check(text, values):
    numbers, values = numbers_in(text), list(_flat(values))
    pairs = list(zip(numbers, values, strict=False))
    faults = [f"{n.text!r} is really {float(v):.6g}" for n, v in pairs if not n.allows(v)]
    faults += [f"{n.text!r} is not accounted for" for n in numbers[len(values) :]]
    faults += [f"{float(v):.6g} is not in the text" for v in values[len(numbers) :]]
    assert not faults, f"{'; '.join(faults)}. The numbers are {[n.text for n in numbers]}"


def lesson_path(name):
    return RESOURCES / "lessons" / f"{name}.json"


@cache
def shipped(name):
    return read_work(lesson_path(name)).lesson


class Captions:
    def __init__(self, name):
        self.scenes = shipped(name).scenes
        self._values = {}

    def __getitem__(self, title):
        (scene,) = (scene for scene in self.scenes if scene.title == title)
        return scene

    def scene(self, title):
        def keep(values):
            self._values[self[title].title] = values
            return values

        return keep

    def no_numbers(self, *titles):
        for title in titles:
            self.scene(title)(lambda scene: ())

    def test(self):
        @pytest.mark.parametrize("scene", self.scenes, ids=lambda scene: scene.title)
        def test_scene(scene):
            assert scene.title in self._values, "This scene has no entry."
            text = "\n".join((scene.title, scene.caption, scene.answer, scene.notes))
            values = self._values[scene.title](scene)
            check(text, () if values is None else values)

        return test_scene
