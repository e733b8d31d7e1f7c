from core.rules.rule import Feedback, Rule, State


class FixedPlay(Rule):
    """For some subjects of a mixed population. Alone it would show nothing."""

    name = "fixed-play"
    title = "Fixed play"
    short_title = "Fixed"
    sentence = "The probabilities stay as they are, whatever they earn."
    equation = "<i>p</i>′ = <i>p</i>"
    source = ""
    parameters = ()

    def update(self, state: State, seen: Feedback) -> State:
        return state
