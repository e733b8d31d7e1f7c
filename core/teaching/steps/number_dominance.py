"""Iterated dominance in a game of numbers, one round a step."""

import numpy as np

from core.game.formula.game import NumberGame
from core.game.formula.places import numbers_text
from core.game.formula.syntax import TIED
from core.game.formula.values import number_values
from core.jobs import checkpoint
from core.solve.numbers.dominance import Elimination, Round, eliminate
from core.teaching.play.number_words import others_title
from core.teaching.steps.step import Step, Steps
from core.teaching.steps.sums import joined, mixture_text, payoff
from core.teaching.writing import Line, Section, Written, digits_to_part, number_text

_STRICT = (
    "A number is strictly dominated if another, or a mixture of others, pays more whatever the "
    "other players pick. Strike all such numbers out for everyone, and look again at what is left."
)
_WEAK = (
    "If no one number always pays more than another, strike out the weakly dominated ones: another "
    "never pays less, and sometimes more. That can lose equilibria, and the order may matter."
)


def number_dominance_steps(game: NumberGame, weak: bool) -> Steps:
    found, everything = eliminate(game, weak), tuple(range(game.grid.count))
    note = _WEAK if weak else "The order makes no difference, and no Nash equilibrium is lost."
    steps = [Step(Section("Method", (), lead=_STRICT, note=note), left=everything)]
    for number, each in enumerate(found.rounds, 1):
        steps.append(_round_step(game, number, each))
        checkpoint()
    was_weak = any(each.is_weak for each in found.rounds)
    steps.append(_result(game, found, weak, was_weak))
    title = (
        f"Iterated {'weak' if was_weak else 'strict'} dominance" if found.rounds else "Dominance"
    )
    return Steps(game, "dominance", title, tuple(steps), allows_weak=weak)


def _round_step(game: NumberGame, number: int, found: Round) -> Step:
    statistic = number_values(game).statistic
    met, struck = statistic.cases[statistic.name][found.cases], np.array(sorted(found.struck))
    left = np.setdiff1d(found.left, struck)
    how, verb = "weakly" if found.is_weak else "strictly", "are" if len(struck) > 1 else "is"
    # The one that is next to the numbers left is the closest call.
    worse = int(struck[np.abs(struck[:, None] - left).min(axis=1).argmin()])
    by = found.struck[worse]
    better = mixture_text([game.row_names[at] for at in by], list(by.values()))
    lead = (
        f"In round {number}, {others_title(game)} lies from {met.min():.15g} to "
        f"{met.max():.15g}. So {numbers_text(game, struck)} {verb} {how} dominated. "
        f"Compare {better} with {game.row_names[worse]}:"
    )
    note = f"Left: {numbers_text(game, left)}."
    section = Section("Strike out", _compared(game, found, worse), lead=lead, note=note)
    caption = f"Left after round {number}: {numbers_text(game, left)}"
    return Step(section, caption, left=tuple(left.tolist()))


def _compared(game: NumberGame, found: Round, worse: int) -> tuple[Line, ...]:
    """Where the gain is least, and where it is greatest."""
    values, lines = number_values(game), []
    cases, own = values.statistic.cases, values.table[worse, found.cases]
    weights = found.struck[worse].items()
    better = np.sum([float(p) * values.table[at, found.cases] for at, p in weights], axis=0)
    ends = {int((better - own).argmax()): "most", int((better - own).argmin()): "least"}
    if is_even := np.ptp(better - own) <= values.tie[0]:
        ends = dict.fromkeys((len(own) - 1, 0), "")
    for at, extreme in reversed(ends.items()):
        case, pair = found.cases[at], (round(float(better[at]), 10), round(float(own[at]), 10))
        where = f"if {others_title(game)} is {cases[values.statistic.name][case]:.15g}"
        if TIED in cases and game.player_count > 2:
            where += f", picked by {cases[TIED][case]:g}"
        sign = "=" if found.is_weak else "≈"
        if is_apart := pair[0] - pair[1] > values.tie[0]:
            sign = ">"
        digits = digits_to_part(*pair) if is_apart else 4
        shown = joined(sign, (Written(number_text(paid, digits), player=0) for paid in pair))
        lines.append(Line("", shown, remark=where if is_even else f"{where}: the {extreme} gain"))
    return tuple(lines)


def _result(game: NumberGame, found: Elimination, weak: bool, was_weak: bool) -> Step:
    left, note = numbers_text(game, found.left), "The view Equilibria goes on from here."
    if not found.is_finished:
        lead = f"The search stops here, since the game is too large. So far left: {left}."
    elif len(found.left) == 1:
        values = number_values(game)
        case = values.statistic.cases_met(np.tile(found.left, (game.player_count, 1)))[0, 0]
        paid = payoff(round(float(values.table[found.left[0], case]), 10)).text
        which = "a Nash equilibrium" if was_weak else "the game's only Nash equilibrium"
        lead, note = f"Only {left} is left. That is {which}, and pays each player {paid}.", ""
    else:
        nothing = "Nothing more" if found.rounds else "No number"
        by = ", even by a mixture" if found.tried_mixtures else " by another number"
        how = "strictly or weakly" if weak else "strictly"
        lead = f"{nothing} is {how} dominated{by}. Left: {left}."
        if not found.tried_mixtures:
            note = f"Not every mixture could be tried. {note}"
    if was_weak:
        note = f"Another order might have left other numbers. {note}".strip()
    section = Section("Result", (), lead=lead, note=note)
    return Step(section, f"Left: {left}", left=tuple(found.left.tolist()))
