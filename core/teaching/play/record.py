"""A played session in the data format, and as an experiment."""

from collections.abc import Iterator

from core.data.choices import PLAYS_A_PERIOD
from core.data.columns import sheet_of
from core.data.experiment import BOT, HUMAN, SYNTHETIC, WHO, Experiment
from core.data.labels import as_text, number
from core.data.loading import read_experiment
from core.game.action_sets import ActionSets
from core.game.profiles import counted_positions
from core.game.tree import Game
from core.jobs import checkpoint
from core.teaching.play.periods import AnyPlayed, Period, Played, PlayedNumbers
from core.teaching.play.session import HUMAN_SLOT

_NAME = "Your play"


def record_experiment(played: AnyPlayed, counts: str | None) -> Experiment:
    return read_experiment((sheet_of(_NAME, record_columns(played, counts)),), played.game, counts)


def own_label(player: int) -> str:
    return f"you {player + 1}"


def role_label(game: ActionSets, player: int) -> str:
    """A name that is a number would win over a player's number."""
    by_name = any(number(name) is not None for name in game.player_names)
    return game.player_names[player] if by_name else str(player + 1)


def record_columns(played: AnyPlayed, counts: str | None) -> dict[str, list[str]]:
    game, session, setup = played.game, played.session, played.session.setup
    # The word marks a whole treatment wherever it goes, so the label says whom it is about.
    treatment = f"human with {SYNTHETIC} bots" if setup.has_bots(game) else "human alone"
    rule = setup.bots_rule if session.shows_bots else "hidden"
    choices = _tree_rows(played, counts) if isinstance(played, Played) else _number_rows(played)
    rows = [
        {
            "treatment": treatment,
            "group": 1,
            **choice,
            "bots follow": rule if setup.has_bots(game) else "",
            "matching": setup.matching,
            "pay": setup.pay,
        }
        for choice in choices
    ]
    return {title: [as_text(str(row[title])) for row in rows] for title in rows[0]}


def _tree_rows(played: Played, counts: str | None) -> Iterator[dict[str, object]]:
    game, unit = played.game, "" if _counts_are_clear(played, counts) else "%"
    for now, period in enumerate(played.periods):
        for index, infoset in enumerate(game.infosets):
            player = infoset.player
            for match, slot in enumerate(period.seats[player].tolist()):
                human = player in played.session.setup.roles and slot == HUMAN_SLOT
                choice, meaning = _choice(game, period, index, slot, counts, unit)
                yield {
                    "period": now + 1,
                    "subject": own_label(player) if human else f"bot {player + 1}{'abc'[slot]}",
                    "role": role_label(game, player),
                    "infoset": infoset.number,
                    "match": match + 1,
                    "choice": choice,
                    "choice is": meaning,
                    WHO: HUMAN if human else BOT,
                }
        checkpoint()


def _number_rows(played: PlayedNumbers) -> Iterator[dict[str, object]]:
    for now, period in enumerate(played.periods):
        for match, members in enumerate(period.members.T.tolist()):
            for slot in members:
                yield {
                    "period": now + 1,
                    "subject": own_label(0) if slot == HUMAN_SLOT else f"bot {slot}",
                    "match": match + 1,
                    "choice": played.game.row_names[period.places[slot]],
                    WHO: HUMAN if slot == HUMAN_SLOT else BOT,
                }
        checkpoint()


def _choice(
    game: Game, period: Period, index: int, slot: int, counts: str | None, unit: str
) -> tuple[str, str]:
    infoset, own = game.infosets[index], period.counts[game.rows[index], slot]
    if len(own) == 2:
        (at,) = counted_positions(infoset, counts)
        return f"{own[at]}{unit}", f"plays of {infoset.names[at]}"
    shares = "; ".join(f"{count} {name}" for count, name in zip(own, infoset.names, strict=True))
    return infoset.names[period.sampled_moves[index, slot]], f"sampled from {shares}"


def _counts_are_clear(played: Played, counts: str | None) -> bool:
    """Counts up to 50 could be codes or amounts, and any could be a numbered action."""
    game = played.game
    pairs = [index for index, rows in enumerate(game.rows) if len(rows) == 2]
    if any(number(name) is not None for index in pairs for name in game.infosets[index].names):
        return False
    rows = [game.rows[i][counted_positions(game.infosets[i], counts)[0]] for i in pairs]
    return any((period.counts[rows] > PLAYS_A_PERIOD / 2).any() for period in played.periods)
