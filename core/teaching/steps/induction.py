"""Backward induction, one subgame a step, from the last moves to the first."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from core.errors import InputError, listed
from core.game.table import table_leaves
from core.game.tree import Game
from core.game.words import route_text
from core.jobs import stage
from core.solve.components import Component
from core.solve.equilibria import Equilibria, find_equilibria
from core.solve.exact_values import payoffs_of, reach_of
from core.solve.subgames import paid_at, subgame, subgame_roots
from core.teaching.steps.profiles import as_known, examples, play_line, support_text
from core.teaching.steps.step import Fork, Step
from core.teaching.steps.sums import (
    MOST_LINES,
    Number,
    equals,
    first_lines,
    joined,
    mean,
    payoff,
    payoffs_text,
    relation,
)
from core.teaching.writing import Line, Section

_MOST_OPTIONS = 50
_METHOD = (
    "Start with the last moves. Solve each subgame, and carry its payoffs up to where it begins. "
    "Whoever moves before it looks ahead to those payoffs."
)


def induction_steps(game: Game, picks: Mapping[int, int] | None = None) -> list[Step]:
    """`picks` has the option to take at a node's fork. Without one, it is the first."""
    roots = subgame_roots(game)
    if not game.nodes[0].children:
        raise InputError("Nobody moves in this game.")
    if len(roots) == 1 and not all(child in paid_at(game) for child in game.nodes[0].children):
        raise InputError(_why_no_subgame(game))
    solver = _Solver(game, picks or {})
    steps = [Step(Section("Method", (), lead=_METHOD))]
    for at, root in enumerate(sorted(roots, key=lambda node: -game.depths[node])):
        with stage(at / len(roots), (at + 1) / len(roots)):
            steps.append(solver.solve(root))
    return [*steps, solver.result(any(step.fork for step in steps))]


def _why_no_subgame(game: Game) -> str:
    if table_leaves(game) is not None:
        return "The players choose at the same time, so there is no last move to start from."
    widest = max(range(len(game.infosets)), key=lambda at: len(game.members[at]))
    who, count = game.player_names[game.infosets[widest].player], len(game.members[widest])
    return (
        "Backward induction starts at a last subgame, and this game has none but itself. "
        f"{who} cannot tell {count:,} nodes apart, and every smaller part of the tree cuts "
        "through such an information set. So every Nash equilibrium is subgame perfect."
    )


class _Solver:
    def __init__(self, game: Game, picks: Mapping[int, int]) -> None:
        self.game, self._picks = game, picks
        self.values: dict[int, tuple[Number, ...]] = dict(paid_at(game))
        self.play: dict[int, Number] = {}
        self._solved: dict[int, tuple[Fraction, ...]] = {}
        self._rounded: set[int] = set()

    def solve(self, root: int) -> Step:
        node = self.game.nodes[root]
        if not all(child in self.values for child in node.children):
            step = self._whole(root)
        elif node.infoset is None:
            step = self._chance(root)
        else:
            step = self._choice(root, node.infoset)
        self.values[root] = step.carried
        self._solved[root] = tuple(Fraction(value) for value in step.carried)
        if any(isinstance(value, float) for value in step.carried):
            self._rounded.add(root)
        self.play.update(step.play)
        return step

    def _place(self, node: int) -> str:
        route = route_text(self.game, node)
        return route[0].upper() + route[1:]

    def _fork(self, place: int, options: Sequence[str]) -> Fork:
        return Fork(place, tuple(options), min(self._picks.get(place, 0), len(options) - 1))

    def _choice(self, root: int, index: int) -> Step:
        game, infoset = self.game, self.game.infosets[index]
        player, names, children = infoset.player, infoset.names, game.nodes[root].children
        own = [self.values[child][player] for child in children]
        most = max(own)
        tied = [at for at in infoset.by_name if relation(most, own[at]) != ">"]
        fork = self._fork(root, [names[at] for at in tied])
        taken = tied[fork.taken]
        order = sorted(range(len(own)), key=lambda at: (at != taken, at not in tied, -own[at]))
        shown = payoff(own[taken], player, names[taken])
        for before, at in pairwise(order[:MOST_LINES]):
            after = payoff(own[at], player, names[at])
            shown = joined(relation(own[before], own[at]), (shown, after))
        who, carried = game.player_names[player], self.values[children[taken]]
        lead = f"{self._place(root)}, {who} chooses {names[taken]}."
        notes = []
        if len(own) > MOST_LINES:
            notes.append(f"None of the other {len(own) - MOST_LINES:,} moves pays more.")
        if len(tied) > 1:
            lead = (
                f"{self._place(root)}, {who} is indifferent between {listed(list(fork.options))}. "
                f"Suppose that the choice is {names[taken]}."
            )
            if root and len({self.values[children[at]] for at in tied}) > 1:
                notes.append("The tie matters to the others, so earlier moves may depend on it.")
        line = Line("", shown, remark=_carrying(root, carried))
        return Step(
            Section("Tie" if tied[1:] else "Choice", (line,), lead=lead, note=" ".join(notes)),
            f"{who} chooses {names[taken]}",
            subgame=root,
            carried=carried,
            play={row: Fraction(at == taken) for at, row in enumerate(game.rows[index])},
            fork=fork if tied[1:] else None,
        )

    def _chance(self, root: int) -> Step:
        node, lines, carried = self.game.nodes[root], [], []
        shares = [move.probability for move in node.chance]
        for player, name in enumerate(self.game.player_names):
            own = [self.values[child][player] for child in node.children]
            carried.append(total := sum(p * value for p, value in zip(shares, own, strict=True)))
            shown = mean(shares, own, player) if len(own) <= MOST_LINES else None
            sign = equals(total, *own, *shares) if shown else ""
            lines.append(Line(name, shown, sign, payoff(total).text, player=player))
        lead = f"{self._place(root)}, chance moves, so each payoff is a mean,"
        section = Section("Chance", tuple(lines), lead=f"{lead} {_carrying(root, carried)}.")
        return Step(section, "Chance takes the mean", subgame=root, carried=tuple(carried))

    def _whole(self, root: int) -> Step:
        """A subgame in which somebody moves without seeing an earlier move."""
        part = subgame(self.game, root, self._solved)
        found = find_equilibria(part.game)
        if not found.components:
            raise InputError(
                f"{self._place(root)}, a subgame begins for which no equilibrium was found."
            )
        sets = found.components[:_MOST_OPTIONS]
        profiles = [as_known(part.game, examples(part.game, each)[0]) for each in sets]
        names = (support_text(part.game, profile) for profile in profiles)
        fork = self._fork(root, [f"{at}. {name}" for at, name in enumerate(names, 1)])
        profile = profiles[fork.taken]
        carried = payoffs_of(part.game, profile)
        if self._rounded.intersection(part.nodes):
            carried = tuple(map(float, carried))
        is_only = found.complete and len(sets) == 1 and not _is_continuum(sets[0])
        count = "This is its only Nash equilibrium" if is_only else _suppose(found)
        lead = (
            f"{self._place(root)}, somebody moves without seeing an earlier move, so the subgame "
            f"is solved as a whole. {count}, {_carrying(root, carried)}."
        )
        play = dict(zip(part.rows, profile, strict=True))
        own = dict.fromkeys(self.game.row_infoset[row] for row in part.rows)
        lines, note = first_lines(
            [play_line(self.game, at, play) for at in own], "There are {} more choices."
        )
        return Step(
            Section("Subgame", lines, lead=lead, note=note),
            "A subgame, solved as a whole",
            subgame=root,
            carried=carried,
            play=play,
            fork=None if is_only else fork,
        )

    def result(self, had_forks: bool) -> Step:
        game = self.game
        profile = [self.play[row] for row in range(game.action_count)]
        reach = reach_of(game, profile)
        passed = dict.fromkeys(node.infoset for node, p in zip(game.nodes, reach, strict=True) if p)
        sets = sorted(range(len(game.infosets)), key=lambda at: at not in passed)
        lines = [play_line(game, at, self.play) for at in sets[:MOST_LINES]]
        shown = tuple(
            line if at in passed else replace(line, remark=f"{line.remark} (never reached)".strip())
            for at, line in zip(sets, lines, strict=False)
        )
        note = f"There are {len(sets) - len(shown):,} more choices." if sets[MOST_LINES:] else ""
        which = "a subgame perfect" if had_forks else "the only subgame perfect"
        lead = f"This is {which} equilibrium. It pays {payoffs_text(self.values[0])}."
        if had_forks:
            note += " Where a step says “suppose”, another choice may lead to another one."
        return Step(Section("Result", shown, lead=lead, note=note.strip()), "The solution")


def _is_continuum(component: Component) -> bool:
    return bool((component.high > component.low).any())


def _suppose(found: Equilibria) -> str:
    if any(map(_is_continuum, found.components)):
        count = "has infinitely many"
    elif len(found.components) > 1:
        count = f"has {'' if found.complete else 'at least '}{len(found.components):,}"
    else:
        count = "may have several"
    return f"It {count} Nash equilibria. Suppose that this one is played"


def _carrying(root: int, carried: Sequence[Number]) -> str:
    return f"and {payoffs_text(carried)} {'is carried up' if root else 'is paid'}"
