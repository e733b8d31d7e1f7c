"""The subject's screen: the numbers that are asked for, and the texts about them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from core.arrays import Floats
from core.data.choices import PLAYS_A_PERIOD
from core.data.labels import whole_number
from core.errors import InputError, quoted
from core.game.kinds import AnyGame
from core.game.numbers import plain_number
from core.game.profiles import counted_positions
from core.game.tree import Game
from core.teaching.play.conditions import Counts
from core.teaching.play.number_words import read_place
from core.teaching.play.numbers import only_choice
from core.teaching.play.periods import AnyPlayed, Played
from core.teaching.play.session import Session, Setup


@dataclass(frozen=True)
class Question:
    """How many plays take this action. One action at each set is not asked, and takes the rest."""

    row: int
    player: int
    mover: str
    action: str


def questions(game: Game, sets: Sequence[int], counts: str | None) -> list[Question]:
    return [
        Question(game.rows[index][at], infoset.player, game.mover_name(index), infoset.names[at])
        for index in sets
        for infoset in [game.infosets[index]]
        for at in counted_positions(infoset, counts)
    ]


def read_count(text: str) -> int:
    count = whole_number(plain_number(text).strip())
    if count is None or not 0 <= count <= PLAYS_A_PERIOD:
        typed = f"{quoted(text)} is not" if text.strip() else "Type"
        raise InputError(f"{typed} a whole number of plays from 0 to {PLAYS_A_PERIOD}.")
    return count


def read_answers(game: AnyGame, setup: Setup, counts: str | None, texts: Sequence[str]) -> Counts:
    if not isinstance(game, Game):
        return only_choice(read_place(game, texts[0]), game.action_count)
    asked = questions(game, setup.sets(game), counts)
    given = {question.row: read_count(text) for question, text in zip(asked, texts, strict=True)}
    choice = []
    for index in setup.sets(game):
        total = sum(given.get(row, 0) for row in game.rows[index])
        if total > PLAYS_A_PERIOD:
            raise InputError(
                f"{game.mover_name(index)}: these counts sum to {total}, "
                f"and a period has {PLAYS_A_PERIOD} plays."
            )
        choice += [given.get(row, PLAYS_A_PERIOD - total) for row in game.rows[index]]
    return tuple(choice)


def points_text(points: Fraction) -> str:
    return f"{float(points):z,.2f}".replace("-", "−")


def whole_cents(points: Fraction, cents: int) -> int:
    """Half a cent is rounded away from zero."""
    return int(abs(points) * cents + Fraction(1, 2)) * (-1 if points < 0 else 1)


def euros_text(points: Fraction, cents: int) -> str:
    whole = abs(whole_cents(points, cents))
    return f"{'−' if points < 0 < whole else ''}€{whole // 100:,}.{whole % 100:02}"


def moves_text(game: Game, leaf: int) -> str:
    return ", ".join(game.moves_to(game.leaves[leaf]))


def only_outcome(game: Game, leaf: int) -> Floats:
    return np.where(np.arange(len(game.leaves)) == leaf, 1.0, 0.0)


def conditions(game: AnyGame, session: Session) -> str:
    setup = session.setup
    rate = euros_text(Fraction(1), setup.cents)
    pay = f"{setup.pay} pay" if isinstance(game, Game) else "paid"
    text = f"{setup.matching.capitalize()}, {pay} at {rate} a point, seed {setup.seed}."
    if not setup.has_bots(game):
        return text
    if not session.shows_bots:
        return f"{text} The bots' rule and choices are shown at the end."
    rule = session.bots_rule
    changed = [
        f", {parameter.name} {parameter.show(rule.settings[parameter.name])}"
        for parameter in rule.parameters
        if rule.settings[parameter.name] != parameter.default
    ]
    return f"{text} Bots: {rule.title}{''.join(changed)}."


def conclusion(played: AnyPlayed) -> str:
    setup = played.session.setup
    if isinstance(played, Played):
        total = sum(played.periods[-1].totals.values(), Fraction(0))
    else:
        total = played.periods[-1].total
    roles = " in all your roles" if len(setup.roles) > 1 else ""
    rule = played.session.bots_rule.title
    bots = f" The bots' rule was: {rule}." if setup.has_bots(played.game) else ""
    return (
        f"You earned {points_text(total)} points{roles}, or {euros_text(total, setup.cents)}.{bots}"
    )
