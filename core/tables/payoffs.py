"""The numbers of the payoff plane, and of a first mover's commitments."""

from collections.abc import Iterator, Sequence

from core.analysis.first_mover import FirstMover, Replies
from core.data.experiment import is_synthetic
from core.geometry.payoff_space import EquilibriumPayoffs, ObservedPayoffs, Plane
from core.tables.table import Record, Table, marked

SET_NAMES = {
    "yes": "perfect set",
    "no": "imperfect set",
    "partly": "partly perfect set",
    "undecided": "nash set",
}


def plane_numbers(
    planes: Sequence[Plane], equilibria: EquilibriumPayoffs, observed: Sequence[ObservedPayoffs]
) -> Table:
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

    return Table.of_records(
        ("series", "name", "piece", "x player", "y player", "x", "y"),
        (record for plane in planes for record in records(plane)),
        any(is_synthetic(seen.treatment) for seen in observed),
    )


def commitment_numbers(study: FirstMover, now: Replies | None, players: Sequence[int]) -> Table:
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

    return Table.of_records(("series", "piece", "p", "set", "player", "low", "high"), records())
