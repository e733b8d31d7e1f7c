"""A rule in words that are enough to work a period from. Its equation alone leaves much unsaid."""

from collections.abc import Iterable

from core.errors import in_sentence
from core.rules.rule import Rule
from core.teaching.by_hand.board import Board
from core.teaching.by_hand.tracing import Asked, Stepped
from core.teaching.homework.paper import Text

_GAIN = "Each action's propensity α gains its probability p times its ex-ante value."
_SHARES = "Next period's probabilities are the new propensities, each divided by their sum."
_LOGIT = "Next period's probabilities are in proportion to exp({lambda} × (A′ − the highest A′))."
_GAP = "its share of the new propensities less its present probability"
_FROM_LOWEST = (
    "If the player's lowest payoff in the game is negative, first subtract it from each {}. With "
    "a lowest payoff of −2, a 1 counts as 3."
)
_VALUE_FROM_LOWEST = _FROM_LOWEST.format("ex-ante value")
_RECIPES: dict[str, tuple[str, ...]] = {
    "impulse-response": ("Take one step, with each action's {values} value as its score.",),
    "reinforcement": (_GAIN, _VALUE_FROM_LOWEST, _SHARES),
    "one-step-reinforcement": (
        _GAIN,
        _VALUE_FROM_LOWEST,
        f"Take one step. An action's score is {_GAP}.",
    ),
    "mixed": (
        "Find the step that {values} values as scores would give. r is +1 for the action that "
        "would gain, −1 for the one that would lose, and else 0.",
        _GAIN,
        _VALUE_FROM_LOWEST,
        f"Find s as you found r. Now an action's score is {_GAP}.",
        "Take one step, with r + s as the scores.",
    ),
    "stochastic-reinforcement": (
        "Find everyone's action from the draws, and from those the payoffs.",
        "The propensity α of each drawn action gains its player's payoff, even if play did not "
        "come to that move.",
        _FROM_LOWEST.format("payoff"),
        _SHARES,
    ),
    "payoff-matching": (
        "Each action's propensity α gains its ex-ante value.",
        _VALUE_FROM_LOWEST,
        _SHARES,
    ),
    "fictitious-play": (
        "Update the experience N and each attraction A by the equations, with γ = {discount}.",
        "At a temperature of 0, the actions with the highest A′ share next period's probability "
        "equally. Else it is in proportion to exp((A′ − the highest A′) / temperature).",
    ),
    "replicator": (
        "The mean is the sum of each action's probability times its ex-ante value. The payoff "
        "range is the player's highest payoff in the game less their lowest, or 1 if that is 0.",
    ),
    "ewa": (
        "Update the experience N and each attraction A by the equations, with φ = {phi}, "
        "δ = {delta} and ρ = {rho}. Use the action's probability p and its ex-ante value.",
        _VALUE_FROM_LOWEST,
        _LOGIT,
    ),
    "self-tuning-ewa": (
        "For each action of the other players, take its mean probability over all periods so far, "
        "this one included, less its probability in this period. The surprise is the sum of the "
        "squares, divided by the number of the others' information sets (in a game of numbers, "
        "by 1).",
        "The payoff is the sum of each own action's probability p times its ex-ante value. Find φ, "
        "and δ for each action, by the equations.",
        "The experience N becomes N′ = φN + 1. Each attraction A becomes "
        "A′ = (φNA + (δ + (1 − δ) p) × ex-ante value) / N′.",
        _VALUE_FROM_LOWEST,
        _LOGIT,
    ),
    "impulse-matching": (
        "The maximin is the most that the player can make sure of with a pure strategy, whatever "
        "the others and chance do. From an ex-ante value below it, take off the shortfall again.",
        "An action's impulse is a sum over the actions with a lower such value: that action's "
        "probability times the difference.",
        "Add each impulse to its impulse sum R. Next period's probabilities are the new sums, each "
        "divided by their total.",
    ),
    "direction-learning": (
        "The best replies are the numbers with the highest conditional value. Their probability "
        "stays.",
        "Of each other number's probability, the share {moving} goes to the next number in the "
        "direction of the nearest best reply. Midway between two, half goes each way.",
        "Of what comes to a number that is no best reply, the share {onward} goes on to the next "
        "number, and so on.",
    ),
}
_VALUES = {
    "conditional": (
        "An action's conditional value is the player's expected payoff from it, given that play "
        "has come to this move. Weigh the nodes of an information set by Bayes' rule. If none of "
        "several nodes can be reached, all actions count alike."
    ),
    "ex-ante": (
        "An action's ex-ante value is the player's expected payoff in the whole game if they take "
        "it for sure at this move, and every other move is made with its present probabilities."
    ),
}
_VALUE_AT_ONCE = (
    "An action's {} value is its expected payoff against the others' present probabilities."
)
_STEP = (
    "One step moves a probability of {} to the action with the highest score. It comes from the "
    "action with the lowest score of those whose probability is above 0. If these two scores are "
    "equal, nothing moves. Of several actions with the same score, take the first in the table."
)


def settings_text(rule: Rule) -> str:
    """Such as "Impulse response (step 0.01, values conditional)"."""
    shown = (f"{in_sentence(p.title)} {p.show(rule.settings[p.name])}" for p in rule.parameters)
    return f"{rule.title} ({', '.join(shown)})" if rule.parameters else rule.title


def rule_blocks(boards: Iterable[Board], is_simultaneous: bool, has_losses: bool) -> list[Text]:
    """`boards` are of one period, and tell which terms the rule uses."""
    boards = list(boards)
    rule, steps = boards[0].turn.rule, [step for each in boards for step in each.traced_steps]
    shown = {p.name: p.show(rule.settings[p.name]) for p in rule.parameters}
    recipe = [line.format(**shown) for line in _RECIPES.get(rule.name, ())]
    recipe = [line for line in recipe if has_losses or not line.startswith(_FROM_LOWEST[:40])]
    kinds = [
        kind for kind in _VALUES if any(isinstance(s, Asked) and s.kind == kind for s in steps)
    ]
    terms = [_VALUE_AT_ONCE.format(kind) if is_simultaneous else _VALUES[kind] for kind in kinds]
    if any(isinstance(step, Stepped) for step in steps):
        terms.append(_STEP.format(shown["step"]))
    return [
        Text(f"{settings_text(rule)}. {rule.sentence}"),
        Text(rule.equation, "equation"),
        *(Text(line, "item") for line in (*terms, *recipe)),
    ]
