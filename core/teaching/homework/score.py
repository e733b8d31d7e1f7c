"""The score of a run of predictions, and the slips that recurred in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from core.errors import listed
from core.teaching.writing import Section
from core.version import VERSION

_MOST_PERIODS_NAMED = 12


@dataclass(frozen=True)
class Predicted:
    """One prediction as it was marked, in words that outlast a change of the game or the rule."""

    setting: str
    period: int  # that was predicted
    what: str
    typed: str
    answer: str
    right: bool
    slip: str = ""  # one that gives the typed number, if any does


def with_first_tries(run: Sequence[Predicted], new: Iterable[Predicted]) -> tuple[Predicted, ...]:
    """A second try does not count, since the answer has been shown."""
    asked = {(one.setting, one.period, one.what, one.answer) for one in run}
    fresh = (one for one in new if (one.setting, one.period, one.what, one.answer) not in asked)
    return *run, *fresh


def tally(run: Sequence[Predicted]) -> str:
    return f"{sum(one.right for one in run):,} of {len(run):,} right"


def score_sections(run: Sequence[Predicted]) -> tuple[Section, ...]:
    slips = defaultdict(list)
    for one in run:
        if one.slip:
            slips[one.slip].append(one.period)
    blank = sum(not one.typed for one in run)
    unexplained = sum(bool(one.typed) and not one.right and not one.slip for one in run)
    notes = [f"Left blank: {blank:,}."] if blank else []
    notes += [f"Wrong, and explained by no single slip: {unexplained:,}."] if unexplained else []
    score = f"{tally(run)}, {_in_periods(one.period for one in run)}."
    sections = [Section("Score", (), lead=score, note=" ".join(notes), stressed=True)]
    for slip, periods in sorted(slips.items(), key=lambda pair: -len(pair[1])):
        title = f"{len(periods):,} times" if periods[1:] else "Once"
        sections.append(Section(title, (), lead=f"You {slip}, {_in_periods(periods)}."))
    if sum(one.right for one in run) < len(run) and all(len(own) < 2 for own in slips.values()):
        sections.append(Section("", (), note="No slip recurred."))
    return tuple(sections)


def _in_periods(periods: Iterable[int]) -> str:
    names = [str(period) for period in sorted(set(periods))]
    return f"for period{'s' if names[1:] else ''} {listed(names, most=_MOST_PERIODS_NAMED)}"


def score_text(run: Sequence[Predicted], name: str) -> str:
    """To hand in: the score, the slips, and every prediction."""
    lines = [f"Predictions by hand, Selten Lab {VERSION}", f"Name: {' '.join(name.split())}", ""]
    for section in score_sections(run):
        title = f"{section.title}:" if section.title else ""
        lines.append(" ".join(filter(None, (title, section.lead, section.note))))
    for setting, own in groupby(run, lambda one: one.setting):
        lines += ["", setting]
        for one in own:
            verdict = "right" if one.right else f"wrong, it is {one.answer}"
            said = f"{one.typed}, {verdict}" if one.typed else f"left blank, it is {one.answer}"
            slip = f" ({one.slip})" if one.slip else ""
            lines.append(f"  Period {one.period}, {one.what}: {said}{slip}")
    return "\n".join(lines) + "\n"
