"""The runs that are drawn paler beside the present one: pinned, or from before intervening."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from core.errors import InputError
from core.game.formula.game import NumberGame
from core.game.kinds import AnyGame
from core.game.numbers import parse_number
from core.game.profiles import counted_rows
from core.game.tree import Game, as_tree
from core.jobs import last, tracked
from core.rules.registry import RULES
from core.scenario.scenario import Scenario
from core.scenario.view_settings import MAX_PINNED, Pinned
from core.simulate.mixed_population import describe_learners
from core.simulate.paths import Paths, Simulation, simulate_paths

_MOST_OLD_PATHS, _MOST_STARTS_NAMED = 3, 4


def pin_of(scenario: Scenario, runs: int) -> Pinned:
    game, rule = scenario.game, RULES[scenario.rule]
    edits: list[tuple[int, int, str]] = []
    if isinstance(game, Game) and isinstance(scenario.unedited, Game):
        for leaf, payoffs in enumerate(game.leaf_payoffs):
            before = scenario.unedited.leaf_payoffs[leaf]
            edits += [(leaf, at, str(pay)) for at, pay in enumerate(payoffs) if pay != before[at]]
    return Pinned(
        scenario.rule,
        scenario.population,
        tuple(sorted((p.name, scenario.setting(p)) for p in rule.parameters)),
        scenario.seed,
        runs if scenario.population.draws_with(scenario.rule) else 1,
        scenario.interventions,
        tuple(edits),
        replace(game, title="", comment="") if isinstance(game, NumberGame) else None,
    )


def with_pin(scenario: Scenario, pin: Pinned) -> Scenario:
    if pin in scenario.pinned:
        return scenario
    if len(scenario.pinned) >= MAX_PINNED:
        raise InputError(f"{MAX_PINNED} runs are pinned already. Unpin one first.")
    return replace(scenario, pinned=(*scenario.pinned, pin))


def pin_name(scenario: Scenario, pin: Pinned) -> str:
    """The rule, and whatever else tells the run from the present one and from the other pins."""
    rule, people = RULES[pin.rule], pin.population
    rivals = [pin_of(scenario, pin.runs), *scenario.pinned]
    words = [rule.title]
    has_own_start = any(other.population.start != people.start for other in rivals)
    if has_own_start and isinstance(scenario.game, NumberGame):
        words[0] += f" from a mean of {scenario.game.numbers @ people.start:.3g}"
    elif has_own_start:
        rows = counted_rows(scenario.game, scenario.counts)
        starts = [f"{people.start[row]:.3g}" for row in rows[:_MOST_STARTS_NAMED]]
        words[0] += f" from ({', '.join(starts + (['…'] if len(rows) > len(starts) else []))})"
    for parameter in rule.parameters:
        value = dict(pin.settings).get(parameter.name, parameter.default)
        if any(dict(other.settings).get(parameter.name, value) != value for other in rivals):
            words.append(f"{parameter.name} {parameter.show(value)}")
    words += [f"with {describe_learners(scenario.game, own)}" for own in people.others]
    alike = (replace(o.population, start=people.start, others=people.others) for o in rivals)
    if any(other != people for other in alike):
        several = f"{people.subjects:,} {people.matching}, {people.mode} start"
        alone = "one subject a role"
        if isinstance(scenario.game, NumberGame):
            several = f"{people.subjects:,} matches of {people.matching}, {people.mode} start"
            alone = f"one match, {people.mode} start"
        words.append(several if people.subjects > 1 else alone)
    if any(other.seed != pin.seed for other in rivals):
        words.append(f"seed {pin.seed}")
    if people.draws_with(pin.rule):
        words.append(f"mean of {pin.runs:,} runs" if pin.runs > 1 else "one run")
    if any(other.interventions != pin.interventions for other in rivals):
        periods = ", ".join(map(str, sorted({made.period for made in pin.interventions})))
        words.append(f"set in period {periods}" if periods else "left alone")
    if any(other.payoffs != pin.payoffs for other in rivals):
        words.append("edited payoffs" if pin.payoffs else "payoffs as opened")
    if isinstance(pin.game, NumberGame):
        games = [other.game for other in rivals if isinstance(other.game, NumberGame)]
        words += _differences(pin.game, games)
    return ", ".join(words)


def _differences(game: NumberGame, rivals: list[NumberGame]) -> Iterator[str]:
    if any(other.player_count != game.player_count for other in rivals):
        yield f"{game.player_count} players"
    for name, value in game.parameters:
        if any(dict(other.parameters).get(name, value) != value for other in rivals):
            yield f"{name} {value:.10g}"
    if any(other.formula.text != game.formula.text for other in rivals):
        yield f"payoff {game.formula.text}"


@dataclass(frozen=True, eq=False)
class OtherRuns:
    pinned: tuple[Paths, ...]
    old: tuple[Paths, ...]  # for each rule, as it went before each of the last interventions


def before_intervening(simulation: Simulation) -> tuple[Simulation, ...]:
    made = simulation.interventions
    return tuple(
        replace(simulation, interventions=tuple(one for one in made if one.period < period))
        for period in sorted({one.period for one in made})[-_MOST_OLD_PATHS:]
    )


def simulate_other_runs(
    unedited: AnyGame, periods: int, pinned: tuple[Pinned, ...], old: tuple[Simulation, ...]
) -> OtherRuns:
    simulations = [_simulation_of(unedited, periods, pin) for pin in pinned] + list(old)
    paths: list[Paths] = []
    for simulation in tracked(simulations):
        paths += last(simulate_paths(simulation)).paths
    return OtherRuns(tuple(paths[: len(pinned)]), tuple(paths[len(pinned) :]))


def _simulation_of(game: AnyGame, periods: int, pin: Pinned) -> Simulation:
    for leaf, player, text in pin.payoffs:
        tree = as_tree(game, "A pinned payoff")
        game = tree.with_payoff(leaf, player, parse_number(text, "pinned payoff"))
    return Simulation(
        pin.game or game,
        (pin.rule,),
        pin.settings,
        pin.population,
        periods,
        pin.seed,
        pin.runs,
        pin.interventions,
    )
