"""The search for proofs about all of a game's equilibrium sets, within a limit on its steps."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.game.tree import Game
from core.jobs import checkpoint
from core.solve.budget import Budget, OverBudgetError
from core.solve.components import Component
from core.solve.equilibria import Equilibria, find_equilibria
from core.solve.partial.joining import joined
from core.solve.partial.lists import branch_limit, lone_points
from core.solve.polynomials import ZERO
from core.solve.refinement.candidates import in_showing_order
from core.solve.refinement.evidence import Evidence, Example, Findings, Level
from core.solve.refinement.narrowing import leading_to
from core.solve.refinement.play import DOUBT, proper_subgames
from core.solve.refinement.set_proofs import SetProofs
from core.solve.refinement.trembles import Trembles
from core.solve.strategies import has_perfect_recall

_STEPS_A_SET, _STEPS_A_GAME = 60_000_000, 150_000_000
_STEPS_A_SUBGAME_NODE = 100_000  # charged for solving a subgame, whose solvers count on their own


def find_evidence(found: Equilibria, is_perturbed: bool) -> Findings:
    """A list that may be incomplete, and has no sequential profile, gains one if it can."""
    game, search = found.game, _Search(found, is_perturbed, Budget(_STEPS_A_GAME))
    findings = search.run()
    has_one = any(own.example.level >= Level.SEQUENTIAL for own in findings.evidence)
    if has_one or found.complete or not search.can_search:
        return findings
    # The limit of the agent form's branch is sequential (McKelvey and Palfrey 1998).
    if (limit := branch_limit(game, ("agent",))) is None:
        return findings
    lone = lone_points(game, (ZERO,) * len(game.players), limit[:, None])
    wider = replace(found, components=tuple(joined(game, found.components, lone)))
    return _Search(wider, False, Budget(_STEPS_A_GAME)).run()


class _Search:
    def __init__(self, found: Equilibria, is_perturbed: bool, budget: Budget) -> None:
        self.found, self.game, self.budget = found, found.game, budget
        self._is_perturbed = is_perturbed
        self.can_search = has_perfect_recall(self.game) and not is_perturbed
        self._solved: dict[Game, Findings] = {}
        # What some profile avoids: the subgames, and the information sets with a choice.
        self._subgames = [(root,) for root in proper_subgames(self.game)]
        sets = (self.game.members[at] for at in self.game.choice_sets)
        never, always = np.zeros(self.game.action_count), np.ones(self.game.action_count)
        self._sets = [own for own in sets if not self._is_reached(own, never, always)]

    def run(self) -> Findings:
        sets = self.found.components
        known = [self._plain_evidence(component) for component in sets]
        for component, evidence in zip(sets, known, strict=True):
            if self.can_search and not (
                evidence.all_reach == Level.PERFECT and evidence.example.trembles
            ):
                proofs = SetProofs(
                    self.found, component, evidence, Budget(_STEPS_A_SET, self.budget)
                )
                with suppress(OverBudgetError):
                    proofs.run(self._solve_subgame)
        # Some equilibrium is perfect, so if only one set can hold it, that set does.
        for level in Level if self.can_search and self.found.complete else ():
            open_sets = [evidence for evidence in known if not evidence.none_reach(level)]
            if len(open_sets) == 1:
                open_sets[0].some_reach = Level.PERFECT
        for component, evidence in zip(sets, known, strict=True):
            if (component.low == component.high).all():
                evidence.add_all_reach(evidence.some_reach)
        return Findings(self.found, known)

    def _is_reached(self, nodes: Sequence[int], low: Floats, high: Floats) -> bool:
        checkpoint()
        return 0 in leading_to(self.game, nodes, low > DOUBT, high > 0)

    def _plain_evidence(self, component: Component) -> Evidence:
        """From the solver's verdict, and from what play reaches: there, Nash is enough."""
        points, bounds, level = component.points, (component.low, component.high), Level.NASH
        reaches_all = all(self._is_reached(nodes, *bounds) for nodes in self._sets)
        if all(self._is_reached(root, *bounds) for root in self._subgames):
            level = Level.SEQUENTIAL if reaches_all else Level.SUBGAME_PERFECT
        # A forgetful player may gain in a subgame by several changes, though by no single one.
        implies_rest = has_perfect_recall(self.game) or level > Level.NASH
        # Where trembles force it, complete mixing proves nothing.
        is_mixed = not self._is_perturbed and (component.low > DOUBT).all()
        if implies_rest and (component.perfect == "yes" or is_mixed):
            level = Level.PERFECT
        profile = tuple(in_showing_order(self.game, points)[:, 0].tolist())
        trembles = Trembles() if reaches_all and level >= Level.SEQUENTIAL else None
        evidence = Evidence(Example(level, profile, trembles), level, level)
        if component.perfect == "no":
            evidence.all_fail.add(Level.PERFECT)
        elif component.perfect == "partly":
            evidence.some_fail[Level.PERFECT] = ""
            evidence.some_reach = Level.PERFECT if implies_rest else level
        return evidence

    def _solve_subgame(self, part: Game) -> Findings:
        if part not in self._solved:
            self.budget.spend(_STEPS_A_SUBGAME_NODE * len(part.nodes))
            self._solved[part] = _Search(find_equilibria(part), False, self.budget).run()
        return self._solved[part]
