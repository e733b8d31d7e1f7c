"""A class as an experiment, and its record as a data file. Names and keys stay behind."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from core.data.chance import CHANCE, JOINT, chance_paths
from core.data.choices import mixture_text
from core.data.columns import sheet_of
from core.data.experiment import EVERYONE, HUMAN, REHEARSAL, SYNTHETIC, WHO, Experiment
from core.data.formats.lab_files import read_own_format
from core.data.loading import load_experiment, read_experiment
from core.data.payoff_check import Payoffs
from core.data.sheet import Sheet
from core.data.treatment_games import TreatmentGames
from core.errors import InputError, quoted
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.jobs import checkpoint
from core.teaching.classroom.record import is_record, load_class, load_game_of
from core.teaching.classroom.state import Classroom
from core.teaching.play.conditions import most_plays, movers
from core.teaching.play.record import role_label
from core.teaching.play.session import fingerprint

_TITLES = ("treatment", "group", "period", "subject", "role", "infoset", "match", "choice", WHO)


def has_data(room: Classroom) -> bool:
    """Whether a person chose in a period that is over."""
    return any(turn.who == HUMAN for student in room.students.values() for turn in student.turns)


def class_experiment(room: Classroom, name: str = "The class") -> Experiment:
    """It shares nothing with the room, which may play on."""
    return read_experiment((class_sheet(room, name),), room.game, None)


def class_sheet(room: Classroom, name: str) -> Sheet:
    """Choices name their actions, so no counted action can change what they mean."""
    if not has_data(room):
        raise InputError(f"{name}: there is no data yet. No student has played a period.")
    titles = (*_TITLES, "pay", CHANCE)
    columns = dict(zip(titles, zip(*_rows(room), strict=True), strict=True))
    if not isinstance(room.game, Game):
        del columns["role"], columns["infoset"], columns["pay"]
    if not any(columns[CHANCE]):
        del columns[CHANCE]
    notes = (REHEARSAL,) if room.header.rehearsal else ()
    return replace(sheet_of(name, columns), notes=notes)


def _rows(room: Classroom) -> Iterator[tuple[str, ...]]:
    game, setup = room.game, room.setup
    treatment = setup.matching + (" with one choice" if setup.plays < most_plays(game) else "")
    if room.header.rehearsal:
        treatment = f"{SYNTHETIC} {treatment}"
    # Only a match of one play has moves of chance to speak of.
    is_one_play = setup.plays == 1 and setup.matching != EVERYONE
    luck = chance_paths(game) if is_one_play and isinstance(game, Game) else None
    turns = [(s, turn) for s in (*room.students.values(), *room.bots) for turn in s.turns]
    turns.sort(key=lambda own: (own[1].period, own[0].group, own[1].match, own[0].player))
    roles = {player: role_label(game, player) for player in movers(game)}
    for subject, turn in turns:
        sets = (game.infosets[index] for index in game.player_infosets[subject.player])
        for infoset, counts in zip(sets, room.by_set(subject.player, turn.counts), strict=True):
            yield (
                treatment,
                str(subject.group + 1),
                str(turn.period),
                subject.label,
                roles[subject.player],
                str(infoset.number),
                str(turn.match or EVERYONE),
                mixture_text(infoset.names, counts),
                turn.who,
                setup.pay,
                JOINT.join(luck[turn.sampled]) if luck else "",
            )
        checkpoint()


def own_game(paths: Sequence[Path]) -> AnyGame | None:
    """That of the first class's record among these files."""
    return next((load_game_of(path) for path in paths if is_record(path)), None)


def load_data(
    paths: Sequence[Path],
    game: AnyGame,
    counts: str | None,
    encoding: str,
    games: TreatmentGames = (),
    payoffs: Payoffs = "checked",
) -> Experiment:
    """From data files, classes' records, or both."""
    return load_experiment(paths, game, counts, encoding, partial(_read, game), games, payoffs)


def _read(game: AnyGame, path: Path, name: str, encoding: str) -> Sheet:
    if is_record(path):
        return record_sheet(path, name, game)
    return read_own_format(path, name, encoding)


def record_sheet(path: Path, name: str, game: AnyGame) -> Sheet:
    """For the class's own game, or one with the same choices."""
    room = load_class(path)
    played = quoted(room.game.title) if room.game.title else "a game"
    if _choices_in(game) != _choices_in(room.game):
        raise InputError(
            f"{name}: this class played {played}, whose players or actions are not those of "
            f"{quoted(game.title) if game.title else 'this game'}. A record holds its own game, "
            "so give it with no other."
        )
    sheet = class_sheet(room, name)
    if fingerprint(game) == fingerprint(room.game):
        return sheet
    note = f"{name} is of {played} with other payoffs or another tree than the game given here."
    return replace(sheet, notes=(*sheet.notes, note))


def _choices_in(game: AnyGame) -> list[list[set[str]]]:
    return [[set(game.infosets[at].names) for at in own] for own in game.player_infosets]
