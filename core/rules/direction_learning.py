import numpy as np

from core.arrays import Floats, Ints
from core.game.action_sets import ActionSets
from core.game.numbers import numbers_of
from core.rules.directions import taken
from core.rules.parameters import share
from core.rules.rule import Feedback, Rule, State

MOVING = share("moving", "Moving", "The chance of moving, if the number was no best reply.", 1)
ONWARD = share(
    "onward", "Onward", "After each step, the chance of another. 1 jumps to the best reply.", 0
)


class DirectionLearning(Rule):
    name = "direction-learning"
    title = "Direction learning"
    short_title = "DL"
    sentence = "Move the number one step toward last period's best reply; stay if it was one."
    equation = "<i>x</i>′ = <i>x</i> + one step · sign(best reply − <i>x</i>)"
    symbols = ("<i>x</i>: the number played",)
    source = "Selten and Stoecker 1986; Selten and Buchta 1994"
    parameters = (MOVING, ONWARD)

    @classmethod
    def why_not(cls, game: ActionSets) -> str:
        for index, infoset in enumerate(game.infosets):
            if numbers_of(infoset.actions) is None:
                return (
                    f"{cls.title} moves a number, and the actions of {game.mover_name(index)} "
                    "are not labelled with different numbers."
                )
        return ""

    def update(self, state: State, seen: Feedback) -> State:
        up, down = seen.directions(seen.conditional())
        away, play = up + down, seen.own
        play = play - seen.note("Leaving", self.settings["moving"] * seen.own * away)
        leaving, onward = self.settings["moving"] * seen.own, self.settings["onward"] * away
        for side, way, source in zip(("below", "above"), (up, down), seen.neighbours, strict=True):
            arriving = taken(leaving * way, source)
            if np.any(self.settings["onward"] > 0):
                passing = taken(onward * _reaching(arriving, onward, source), source)
                reaching = seen.note(f"Reaching it from {side}", arriving + passing)
                arriving = reaching * (1 - onward)
            play = play + seen.note(f"From {side}", arriving)
        return (play,)


def _reaching(arriving: Floats, onward: Floats, source: Ints) -> Floats:
    """With those who come from further away. Each pass doubles the distance that is covered."""
    reaching, carried = np.asarray(arriving), taken(onward, source)
    for _ in range(len(source).bit_length()):
        reaching = reaching + carried * taken(reaching, source)
        carried, source = carried * taken(carried, source), taken(source, source)
    return reaching
