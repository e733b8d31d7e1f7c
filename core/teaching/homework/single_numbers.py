"""“Work these periods” where each player picks one number of the whole game, and moves it."""

from collections.abc import Iterator

from core.teaching.by_hand.board import BEST_REPLY
from core.teaching.by_hand.number_board import NumberBoard
from core.teaching.homework.paper import Block, Cells, Exercise, Room, Text
from core.teaching.homework.rule_text import settings_text
from core.teaching.homework.runs import Run
from core.teaching.writing import Line, Section

_RULE = (
    "A player's best replies are the numbers that would have paid most against the numbers that "
    "the others picked. Whoever picked one stays. Anyone else moves {} the nearest best reply. "
    "All players move at the same time."
)
_LINES_A_TURN, _MOST_LINES = 1.5, 60


def single_numbers_exercise(run: Run, with_working: bool) -> Exercise:
    how_far = "all the way to" if run.rule.settings["onward"] else "to the next number toward"
    question = (
        Text(f"{settings_text(run.rule)}. {_RULE.format(how_far)}"),
        Text("Find each player's number in the later periods, and show the best replies."),
        _numbers(run, filled=False),
        Room(min(round(_LINES_A_TURN * len(run.movers) * run.periods), _MOST_LINES)),
    )
    working = tuple(_working(run)) if with_working else ()
    return Exercise("Work these periods", question, (_numbers(run, filled=True),), working)


def _picked(run: Run, slot: int) -> list[str]:
    return [run.game.row_names[at] for at in run.path[:, :, slot].argmax(axis=1)]


def _numbers(run: Run, filled: bool) -> Cells:
    rows = [("Who", *(f"Period {at + 1}" for at in range(run.periods + 1)))]
    for _, slot in run.movers:
        first, *rest = _picked(run, slot)
        rows.append((f"Player {slot + 1}", first, *(name if filled else "" for name in rest)))
    return Cells(tuple(rows), to_fill=not filled)


def _working(run: Run) -> Iterator[Block]:
    for period, turns in enumerate(run.turns):
        for (_, slot), turn in zip(run.movers, turns, strict=True):
            yield Text(f"Player {slot + 1}: period {period + 1} to {period + 2}", "subheading")
            for section in NumberBoard(turn).sections()[1:]:  # after the own play
                yield section
                if section.title == BEST_REPLY:
                    break
            old, new = _picked(run, slot)[period : period + 2]
            move = "stays" if new == old else f"from {old}"
            yield Section("Next period", (Line("", result=new, remark=move),))
