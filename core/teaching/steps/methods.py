"""The ways to solve a game in steps, and which of them suits it."""

from core.errors import InputError
from core.game.kinds import AnyGame
from core.game.table import table_leaves
from core.game.tree import Game
from core.solve.subgames import has_perfect_information, subgame_roots
from core.teaching.steps.dominance import dominance_steps
from core.teaching.steps.indifference import indifference_steps
from core.teaching.steps.induction import induction_steps
from core.teaching.steps.number_dominance import number_dominance_steps
from core.teaching.steps.profiles import mixed_equilibria, support_text
from core.teaching.steps.step import Method, Steps, StepsSettings

# The first that gets anywhere suits the game.
_FOR_TABLES: tuple[Method, ...] = ("dominance", "indifference")
_FOR_TREES: tuple[Method, ...] = ("induction", "indifference", "dominance")


def work_steps(game: AnyGame, settings: StepsSettings) -> Steps:
    if not isinstance(game, Game):
        return number_dominance_steps(game, settings.weak or settings.method is None)
    if settings.method:
        return _by_method(game, settings.method, settings)
    is_table = table_leaves(game) is not None and not has_perfect_information(game)
    tried = []
    for method in _FOR_TABLES if is_table else _FOR_TREES:
        tried.append(found := _by_method(game, method, settings))
        if found.steps and (method != "dominance" or any(step.struck for step in found.steps)):
            return found
    return tried[0]


def _by_method(game: Game, method: Method, settings: StepsSettings) -> Steps:
    variants = []
    try:
        if method == "dominance":
            title = f"Iterated {'weak' if settings.weak else 'strict'} dominance"
            steps = dominance_steps(game, settings.weak)
        elif method == "induction":
            title = "Backward induction"
            steps = induction_steps(game, dict(settings.picks))
        else:
            title = "Indifference equations"
            mixed = mixed_equilibria(game)
            variants = [support_text(game, profile) for profile in mixed]
            steps = indifference_steps(game, mixed[min(settings.equilibrium, len(mixed) - 1)])
    except InputError as error:
        obstacle = f"{error} {_what_to_try(game, method)}"
        return Steps(game, method, title, obstacle=obstacle, variants=tuple(variants))
    return Steps(game, method, title, tuple(steps), variants=tuple(variants))


def _what_to_try(game: Game, method: Method) -> str:
    if method != "induction" and len(subgame_roots(game)) > 1:
        return "Try backward induction, or see the view Equilibria."
    if method != "dominance" and table_leaves(game) is not None:
        others = "dominance or indifference" if method == "induction" else "dominance"
        return f"Try {others}, or see the view Equilibria."
    return "The view Equilibria finds the equilibria, and tells them apart."
