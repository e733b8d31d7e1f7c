"""What a scenario from a file must satisfy, beyond the ranges that its fields declare."""

from collections.abc import Sequence

from core.analysis.observed import period_slice
from core.analysis.trembles import largest_tremble
from core.data.show_of_hands import check_hands
from core.errors import InputError, listed, quoted
from core.fitting.mixture.training import kind_titles
from core.fitting.models import ranked_titles
from core.game.kinds import AnyGame, moves_of
from core.game.numbers import parse_number
from core.game.tree import Game, as_tree
from core.rules.registry import KIND_RULES, RULES, parameters_of
from core.scenario.file_values import placed, require
from core.scenario.scenario import Scenario
from core.scenario.view_settings import HandSettings, Pinned, PlaySettings
from core.settings import check_range
from core.simulate.engine import MAX_PERIODS, Intervention
from core.simulate.population import Population, Profile
from core.teaching.by_hand.mistakes import parse_guess

_ROUNDING = 1e-9


def check_scenario(scenario: Scenario) -> None:
    """Messages start with the place within the scenario."""
    game = scenario.game
    if scenario.unedited:
        require(moves_of(scenario.unedited) == moves_of(game), "unedited", "its moves differ.")
    if scenario.counts is not None:
        _among(scenario.counts, game.countable_actions, "counts")
    _among(scenario.rule, list(RULES), "rule")
    for rule in scenario.beside:
        _among(rule, list(RULES), "beside")
    _check_settings(scenario.settings, "settings")
    _check_population(scenario.population, game, "population")
    _check_arrangement(scenario)
    _check_selection(scenario)
    _check_views(scenario)
    _check_interventions(scenario.interventions, game, "interventions")
    for at, pin in enumerate(scenario.pinned):
        _check_pin(pin, game, f"pinned[{at}]")
    _check_hand(scenario.hand, game)
    _check_play(scenario.play, game)
    if scenario.show_of_hands:
        with placed("show_of_hands: "):
            check_hands(game, scenario.show_of_hands)


def _check_settings(settings: tuple[tuple[str, float], ...], place: str) -> None:
    parameters = parameters_of(list(RULES))
    for name, value in settings:
        _among(name, list(parameters), place)
        parameter = parameters[name]
        check_range(value, parameter.low, parameter.high, f"{place}.{name}")
        with placed(f"{place}."):
            shown = parameter.parse(parameter.show(value))  # the nearest that its control can hold
        cause = f"{value:.15g} is not possible. The nearest value is {shown:.15g}."
        require(abs(shown - value) <= _ROUNDING * value, f"{place}.{name}", cause)


def _check_population(population: Population, game: AnyGame, place: str) -> None:
    _check_profile(population.start, game, f"{place}.start")
    for at, start in enumerate(population.own_starts):
        _check_profile(start, game, f"{place}.own_starts[{at}]")
    for at, own in enumerate(population.others):
        _among(own.rule, list(KIND_RULES), f"{place}.others[{at}].rule")
        if own.start:
            _check_profile(own.start, game, f"{place}.others[{at}].start")
        _check_settings(own.settings, f"{place}.others[{at}].settings")
        if own.player is not None:
            check_range(own.player, 0, len(game.players) - 1, f"{place}.others[{at}].player")


def _check_arrangement(scenario: Scenario) -> None:
    arrangement, game = scenario.arrangement, scenario.game
    nodes = game.nodes if isinstance(game, Game) else ()
    for node, *_ in arrangement.places:
        check_range(node, 0, len(nodes) - 1, "arrangement.places")
    for node in arrangement.folded:
        check_range(node, 0, len(nodes) - 1, "arrangement.folded")
        require(nodes[node].children, "arrangement.folded", f"node {node} ends the game.")


def _check_selection(scenario: Scenario) -> None:
    experiment, selection = scenario.experiment, scenario.selection
    if experiment is None:
        return
    _among(selection.treatment, experiment.treatments, "selection.treatment")
    known = selection.level is None or selection.level in experiment.levels()
    require(known, "selection.level", "the data has no such factor and value.")
    if selection.group is not None:
        groups = experiment.select(selection.treatment, selection.level)
        _among(selection.group, [group.label for group in groups], "selection.group")


def _check_views(scenario: Scenario) -> None:
    game, equilibria = scenario.game, scenario.equilibria
    if equilibria.profile is not None:
        _check_profile(equilibria.profile, game, "equilibria.profile")
    one_each = len(equilibria.trembles) in (0, len(game.players))
    require(one_each, "equilibria.trembles", "expected one for each player, or none.")
    for tremble in equilibria.trembles:
        largest = largest_tremble(as_tree(game, "equilibria.trembles: a tremble"))
        check_range(tremble, 0, largest, "equilibria.trembles")
    for at, (index, belief) in enumerate(equilibria.beliefs):
        place = f"equilibria.beliefs[{at}]"
        _check_belief(belief, as_tree(game, f"{place}: a belief"), index, place)
    check_range(scenario.payoffs.commitment, 0, 1, "payoffs.commitment")
    if scenario.fit.model is not None:
        _among(scenario.fit.model, list(ranked_titles()), "fit.model")
    for model in scenario.kinds.models:
        _among(model, list(kind_titles()), "kinds.models")
    with placed("levels."):
        period_slice("all" if scenario.levels.periods is None else scenario.levels.periods)
    with placed("analysis."):
        check_range(period_slice(scenario.analysis.periods).stop or 1, 1, MAX_PERIODS, "periods")


def _check_belief(belief: tuple[float, ...], game: Game, index: int, place: str) -> None:
    check_range(index, 0, len(game.infosets) - 1, f"{place}[0]")
    nodes, total = len(game.members[index]), sum(belief)
    require(len(belief) == nodes, place, f"expected {nodes} probabilities, one for each node.")
    require(abs(total - 1) < _ROUNDING, place, f"the probabilities sum to {total:.12g}, not 1.")


def _check_interventions(interventions: Sequence[Intervention], game: AnyGame, place: str) -> None:
    for at, made in enumerate(interventions):
        check_range(made.infoset, 0, len(game.infosets) - 1, f"{place}[{at}].infoset")
        _check_mixture(made.mixture, game, made.infoset, f"{place}[{at}].mixture")
    order = [(made.period, made.infoset) for made in interventions]
    require(order == sorted(set(order)), place, "expected each once, by period and then by set.")


def _check_pin(pin: Pinned, game: AnyGame, place: str) -> None:
    _among(pin.rule, list(RULES), f"{place}.rule")
    if pin.game:
        require(moves_of(pin.game) == moves_of(game), f"{place}.game", "its moves differ.")
    _check_population(pin.population, game, f"{place}.population")
    _check_settings(pin.settings, f"{place}.settings")
    _check_interventions(pin.interventions, game, f"{place}.interventions")
    for at, (leaf, player, payoff) in enumerate(pin.payoffs):
        leaves = as_tree(game, f"{place}.payoffs: a pinned payoff").leaves
        check_range(leaf, 0, len(leaves) - 1, f"{place}.payoffs[{at}][0]")
        check_range(player, 0, len(game.players) - 1, f"{place}.payoffs[{at}][1]")
        parse_number(payoff, f"{place}.payoffs[{at}][2]")


def _check_hand(hand: HandSettings, game: AnyGame) -> None:
    check_range(hand.infoset, 0, max(len(game.infosets) - 1, 0), "hand.infoset")
    for at, (row, typed) in enumerate(hand.guesses):
        check_range(row, 0, game.action_count - 1, f"hand.guesses[{at}][0]")
        if typed:  # or it was rubbed out
            with placed(f"hand.guesses[{at}][1]: "):
                parse_guess(typed)


def _check_play(play: PlaySettings, game: AnyGame) -> None:
    """A session may be left over from another game, as the view then says."""
    if session := play.session:
        _check_settings(session.settings, "play.session.settings")
        check_range(len(session.choices), 0, session.setup.periods, "play.session.choices")
        if session.is_of(game):
            with placed("play.session: "):
                session.check(game)


def _check_profile(profile: Profile, game: AnyGame, place: str) -> None:
    cause = f"expected {game.action_count} probabilities, one for each action, not {len(profile)}."
    require(len(profile) == game.action_count, place, cause)
    for index, rows in enumerate(game.rows):
        _check_mixture(profile[rows.start : rows.stop], game, index, place)


def _check_mixture(mixture: Profile, game: AnyGame, infoset: int, place: str) -> None:
    actions = len(game.rows[infoset])
    require(len(mixture) == actions, place, f"expected {actions} probabilities.")
    for probability in mixture:
        check_range(probability, 0, 1, place)
    if abs((total := sum(mixture)) - 1) >= _ROUNDING:
        mover = quoted(game.mover_name(infoset))
        raise InputError(f"{place}: the probabilities of {mover} sum to {total:.12g}, not 1.")


def _among(name: str, known: Sequence[str], place: str) -> None:
    if name not in known:
        choices = f" It can be {listed(list(map(quoted, known)), 'or')}." if known else ""
        raise InputError(f"{place}: {quoted(name)} is unknown.{choices}")
