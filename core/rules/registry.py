"""Every rule that the window and the commands offer."""

from collections.abc import Collection, Mapping, Sequence

from core.errors import InputError, listed, quoted
from core.game.action_sets import ActionSets
from core.rules.direction_learning import DirectionLearning
from core.rules.ewa import Ewa
from core.rules.fictitious_play import FictitiousPlay
from core.rules.fixed_play import FixedPlay
from core.rules.impulse_matching import ImpulseMatching
from core.rules.impulse_response import ImpulseResponse
from core.rules.mixed import Mixed
from core.rules.one_step_reinforcement import OneStepReinforcement
from core.rules.parameters import Parameter
from core.rules.payoff_matching import PayoffMatching
from core.rules.reinforcement import Reinforcement
from core.rules.replicator import Replicator
from core.rules.rule import Rule
from core.rules.self_tuning_ewa import SelfTuningEwa
from core.rules.stochastic_reinforcement import StochasticReinforcement

_IN_THE_PAPERS_TABLE: tuple[type[Rule], ...] = (
    ImpulseResponse,
    Reinforcement,
    OneStepReinforcement,
    Mixed,
)
_OTHERS: tuple[type[Rule], ...] = (
    StochasticReinforcement,
    PayoffMatching,
    FictitiousPlay,
    Replicator,
    Ewa,
    SelfTuningEwa,
    ImpulseMatching,
    DirectionLearning,
)
RULES = {rule.name: rule for rule in _IN_THE_PAPERS_TABLE + _OTHERS}
KIND_RULES = RULES | {FixedPlay.name: FixedPlay}  # what a part of a mixed population can follow
PAPER_RULES = tuple(rule.name for rule in _IN_THE_PAPERS_TABLE)


def rules_for(game: ActionSets) -> dict[str, type[Rule]]:
    """Those that can run on it."""
    return {name: rule for name, rule in RULES.items() if not rule.why_not(game)}


def parameters_of(names: Sequence[str]) -> dict[str, Parameter]:
    """Rules share a parameter of the same name."""
    return {own.name: own for name in names for own in KIND_RULES[name].parameters}


def parse_settings(
    names: Sequence[str], typed: Mapping[str, object], offered: Collection[str] = RULES
) -> dict[str, float]:
    """What a user typed for the parameters of these rules."""
    for name in names:
        if name not in offered:
            raise InputError(f"rule: {quoted(name)} is not {listed(list(offered), 'or', 20)}.")
    known = parameters_of(names)
    for name in typed:
        if name not in known:
            raise InputError(
                f"{quoted(name)} is no parameter of {listed(list(names), 'or')}. "
                f"You can set {listed(list(known)) or 'none'}."
            )
    return {name: known[name].parse(str(value)) for name, value in typed.items()}


def make_rules(names: Sequence[str], typed: Mapping[str, object]) -> list[Rule]:
    settings = parse_settings(names, typed)
    return [RULES[name](settings) for name in dict.fromkeys(names)]
