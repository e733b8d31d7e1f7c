"""What a revealed period adds to a run of predictions."""

from core.game.formula.game import NumberGame
from core.rules.registry import RULES
from core.teaching.by_hand.working import Working
from core.teaching.homework.rule_text import settings_text
from core.teaching.homework.score import Predicted
from core.teaching.writing import DIGITS, number_text

_MOST_LISTED = 24  # probabilities of a start


def predictions_of(working: Working) -> list[Predicted]:
    question, setting = working.question, _setting(working)
    game, typed = question.simulation.game, dict(question.guesses)
    has_several = question.subject or question.simulation.population.subjects > 1
    subject = f"subject {question.subject + 1}, " if has_several else ""
    return [
        Predicted(
            setting,
            question.period + 1,
            subject + game.action_title(mark.row),
            typed.get(mark.row, ""),
            mark.answer,
            mark.right,
            mark.slip,
        )
        for mark in working.marks
    ]


def _setting(working: Working) -> str:
    """So that a teacher sees whether the run was the one that was set."""
    simulation = working.question.simulation
    game, people = simulation.game, simulation.population
    rule = RULES[simulation.rules[0]](dict(simulation.settings))
    parts = [" ".join(game.title.split()) or "Untitled game", settings_text(rule)]
    if isinstance(game, NumberGame):
        given = (f"{name} {value:.15g}" for name, value in game.parameters)
        parts[0] += f" ({', '.join((f'{game.player_count} players', *given))})"
    if people.mode != "common":
        parts.append("Starts that differ")
    elif game.action_count <= _MOST_LISTED:
        shares = [number_text(share, DIGITS) for share in people.start]
        sets = (", ".join(f"{game.row_names[at]} {shares[at]}" for at in own) for own in game.rows)
        parts.append(f"Start: {'; '.join(sets)}")
    if people.subjects > 1:
        kinds = ", of several kinds" if people.others else ""
        parts.append(f"{people.subjects:,} subjects a role{kinds}")
    if simulation.interventions:
        parts.append("With interventions")
    return ". ".join((*parts, f"Seed {simulation.seed}."))
