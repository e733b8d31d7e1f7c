"""The numbers of the plots of trembles, quantal response, levels and payoffs."""

from collections.abc import Iterator, Sequence
from math import inf

from core.analysis.first_mover import FirstMover, Replies
from core.analysis.marks import Mark
from core.analysis.trembles import Shrinking
from core.arrays import Floats
from core.data.experiment import is_synthetic
from core.game.tree import Game
from core.geometry.payoff_space import EquilibriumPayoffs, ObservedPayoffs, Plane
from core.solve.levels import Levels
from core.solve.qre import Branch
from core.tables.plotted.numbers import ACTION, Numbers, Record, keys_of, marked, set_records

SET_NAMES = {
    "yes": "perfect set",
    "no": "imperfect set",
    "partly": "partly perfect set",
    "undecided": "nash set",
}


def tremble_numbers(
    game: Game,
    rows: Sequence[int],
    shrinking: Shrinking | None,
    tremble: float,
    now: Sequence[Mark],
    sets: Sequence[Mark],
) -> Numbers:
    keys = keys_of(game, rows)

    def span(series: str, size: float, number: int, low: Floats, high: Floats) -> Iterator[Record]:
        which: Record = {"series": series, "tremble": size, "set": number}
        return ({**which, **key, "low": low[row], "high": high[row]} for row, key in keys.items())

    def records() -> Iterator[Record]:
        for size, found in zip(shrinking.sizes, shrinking.found, strict=True) if shrinking else ():
            for number, each in enumerate(found.components, 1):
                yield from span("perturbed", size, number, each.low, each.high)
        for number, mark in enumerate(now if tremble else (), 1):
            yield from span("chosen", tremble, number, *mark.spans["probabilities"])
        yield from ({**record, "tremble": 0.0} for record in set_records(sets, keys))

    return Numbers(("series", "tremble", "set", *ACTION, "low", "high"), records())


def branch_numbers(
    branch: Branch,
    rows: Sequence[int],
    end: float,
    chosen: tuple[float, Floats | None],
    sets: Sequence[Mark],
    estimates: Sequence[tuple[str, float, float, float, bool]],
) -> Numbers:
    """An estimate is its label, lambda, the ends of its interval, and whether it is synthetic."""
    keys = keys_of(branch.game, rows)

    def records() -> Iterator[Record]:
        lambdas, profiles = branch.up_to(end)
        along = (("branch", lam, profiles[:, at]) for at, lam in enumerate(lambdas))
        for series, lam, profile in (*along, ("limit", inf, branch.limit), ("chosen", *chosen)):
            if profile is not None:
                point: Record = {"series": series, "form": branch.form, "lambda": lam}
                yield from ({**point, **k, "probability": profile[row]} for row, k in keys.items())
        yield from set_records(sets, keys)
        for label, lam, low, high, synthetic in estimates:
            flag: Record = {"series": f"estimate {label}", "form": branch.form, "lambda": lam}
            yield {**flag, "low": low, "high": high, **marked(synthetic)}

    columns = ("series", "form", "lambda", *ACTION, "probability", "low", "high")
    return Numbers(columns, records(), any(estimate[-1] for estimate in estimates))


def level_numbers(levels: Levels, rows: Sequence[int]) -> Numbers:
    keys = keys_of(levels.game, rows)
    records = (
        {"level": level, **key, "probability": profile[row]}
        for level, profile in enumerate(levels.profiles.T)
        for row, key in keys.items()
    )
    return Numbers(("level", *ACTION, "probability"), records)


def plane_numbers(
    planes: Sequence[Plane], equilibria: EquilibriumPayoffs, observed: Sequence[ObservedPayoffs]
) -> Numbers:
    def records(plane: Plane) -> Iterator[Record]:
        both = list(plane.pair)
        axes: Record = {"x player": both[0] + 1, "y player": both[1] + 1}
        for at, (x, y) in enumerate(plane.outcomes.T.tolist()):
            name = plane.names[at] if plane.names else ""
            yield {**axes, "series": "outcome", "name": name, "x": x, "y": y}
        shapes = [("feasible", [plane.feasible]), ("frontier", list(plane.frontier))]
        for number, (kind, pieces) in enumerate(equilibria.sets, 1):
            shapes.append((f"{SET_NAMES[kind]} {number}", [piece[both] for piece in pieces]))
        for series, lines in shapes:
            for number, line in enumerate(lines, 1):
                for x, y in line.T.tolist():
                    yield {**axes, "series": series, "piece": number, "x": x, "y": y}
        for seen in observed:
            x, y = seen.payoffs[both]
            whose = {"name": seen.treatment, **marked(is_synthetic(seen.treatment))}
            yield {**axes, "series": "observed", **whose, "x": x, "y": y}

    return Numbers(
        ("series", "name", "piece", "x player", "y player", "x", "y"),
        (record for plane in planes for record in records(plane)),
        any(is_synthetic(seen.treatment) for seen in observed),
    )


def commitment_numbers(study: FirstMover, now: Replies | None, players: Sequence[int]) -> Numbers:
    def records() -> Iterator[Record]:
        for piece, run in enumerate(study.runs, 1):
            for replies in run:
                at: Record = {"series": "replies", "piece": piece, "p": float(replies.probability)}
                for player in players:
                    spans = zip(replies.low[player], replies.high[player], strict=True)
                    for number, (low, high) in enumerate(spans, 1):
                        yield {**at, "set": number, "player": player + 1, "low": low, "high": high}
        if now:
            at = {"series": "chosen", "p": float(now.probability)}
            for player in players:
                payoff = now.payoffs[player]
                yield {**at, "player": player + 1, "low": payoff, "high": payoff}
        for series, ranges in (("efficient", study.efficient), ("nobody loses", study.acceptable)):
            for piece, stretch in enumerate(ranges or (), 1):
                for end in (stretch.low, stretch.high):
                    yield {"series": series, "piece": piece, "p": float(end)}

    return Numbers(("series", "piece", "p", "set", "player", "low", "high"), records())
