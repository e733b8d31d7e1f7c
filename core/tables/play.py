"""What a person played against bots: one period, their history, and the whole record."""

from core.game.formula.values import number_values
from core.tables.table import Cell, Record, Table
from core.teaching.play.number_words import number_text, others_text, others_title
from core.teaching.play.periods import AnyPlayed, PlayedNumbers
from core.teaching.play.record import record_columns
from core.teaching.play.screen import questions

_MOST_LISTED = 12  # players


def feedback_numbers(played: AnyPlayed, number: int, role: int) -> Table:
    if isinstance(played, PlayedNumbers):
        return _payoffs_of_numbers(played, number)
    game, period = played.game, played.periods[number - 1]
    bots = played.session.setup.has_bots(game)
    records: list[Record] = [
        {
            "period": number,
            "player": role + 1,
            "outcome": game.leaf_names[leaf],
            "plays": plays,
            "sampled": int(leaf == period.sampled_leaf(role)),
            "points": float(period.points[role]),
            "total": float(period.totals[role]),
            "against": "synthetic bots" if bots else "yourself",
        }
        for leaf, plays in enumerate(period.histogram(role))
    ]
    return Table.of_records(tuple(records[0]), records)


def history(played: AnyPlayed, role: int, counts: str | None) -> Table:
    """The record of the human in one role, the newest period first."""
    if isinstance(played, PlayedNumbers):
        return _history_of_numbers(played)
    game, session = played.game, played.session
    setup, own = session.setup, game.player_infosets[role]
    others = [i for i in range(len(game.infosets)) if i not in own and session.shows_bots]
    asked = questions(game, [*own, *others], counts)
    heads = [
        f"Your {q.action}" if q.player == role and len(own) == 1 else f"{q.mover}: {q.action}"
        for q in asked
    ]
    rows: list[tuple[Cell, ...]] = [
        (
            number,
            *(period.count(game, role, question.row) for question in asked),
            *period.histogram(role),
            game.leaf_names[period.sampled_leaf(role)],
            float(period.points[role]),
            float(period.totals[role]),
        )
        for number, period in enumerate(played.periods, 1)
    ]
    title = f"Your record as {game.player_names[role]}"
    against = "synthetic bots" if setup.has_bots(game) else "yourself"
    return Table(
        f"{title}, against {against}",
        ("Period", *heads, *game.leaf_names, "Sampled", "Points", "Total"),
        tuple(reversed(rows)),
        digits=2,
        optional=frozenset(range(1 + len(heads), 1 + len(heads) + len(game.leaves))),
        context=(("Against", against), ("Pay", setup.pay)),
    )


def _payoffs_of_numbers(played: PlayedNumbers, number: int) -> Table:
    game, period = played.game, played.periods[number - 1]
    payoffs = zip(game.row_names, number_values(game).table[:, period.case].tolist(), strict=True)
    records: list[Record] = [
        {
            "period": number,
            "action": name,
            "points": points,
            "chosen": int(place == period.own),
            "against": "synthetic bots",
        }
        for place, (name, points) in enumerate(payoffs)
    ]
    return Table.of_records(tuple(records[0]), records)


def _history_of_numbers(played: PlayedNumbers) -> Table:
    game, shown = played.game, played.session.shows_bots
    each = ["Their numbers"] if shown and 2 < game.player_count <= _MOST_LISTED else []
    rows: list[tuple[Cell, ...]] = [
        (
            number,
            number_text(game.numbers[period.own]),
            others_text(game, period.case),
            *("; ".join(map(number_text, game.numbers[period.places[period.met]])) for _ in each),
            float(period.points),
            float(period.total),
        )
        for number, period in enumerate(played.periods, 1)
    ]
    return Table(
        "Your record, against synthetic bots",
        ("Period", "Your number", others_title(game).capitalize(), *each, "Points", "Total"),
        tuple(reversed(rows)),
        digits=2,
        context=(("Against", "synthetic bots"),),
    )


def record_table(played: AnyPlayed, counts: str | None) -> Table:
    """In the data format."""
    columns = record_columns(played, counts)
    return Table("Your play", tuple(columns), zip(*columns.values(), strict=True))
