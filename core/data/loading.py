"""From files to an experiment, with notes on how they were read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.arrays import Ints
from core.data.columns import ranks
from core.data.doubts import missing_player_doubts, refuse_doubts
from core.data.everyone import as_everyone, everyone_notes
from core.data.experiment import ONLY_PEOPLE, Doubt, Experiment, Group, human_rows, with_people_only
from core.data.formats.lab_files import names_of, read_own_format
from core.data.layout import Layout
from core.data.letter_case import letter_case_doubts
from core.data.matches import is_partly_recorded, matches_of, without_lost_rows
from core.data.opponents import hiding_opponents, opponents_notes, with_stand_ins
from core.data.outcomes import can_go_unreached, evidence_for_as_played
from core.data.payoff_check import Payoffs, check_payoffs
from core.data.periods import period_notes
from core.data.records import check_records
from core.data.rematching import rematching_doubts
from core.data.sheet import NeedsMapping, Origin, Sheet, names_listed
from core.data.treatment_games import TreatmentGames, games_for
from core.errors import InputError, listed, quoted
from core.files import DEFAULT_ENCODING
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.jobs import checkpoint, stage, tracked

_MAX_CELLS = 100_000_000
_MANY_ROWS = 10  # where groups or subjects have as many, one with a single row is suspect


def load_experiment(
    paths: Sequence[Path],
    game: AnyGame,
    counts: str | None = None,
    encoding: str = DEFAULT_ENCODING,
    read: Callable[[Path, str, str], Sheet] = read_own_format,
    games: TreatmentGames = (),
    payoffs: Payoffs = "checked",
) -> Experiment:
    with stage(0.0, 0.7):
        named = list(zip(paths, names_of(paths), strict=True))
        tables = tuple(read(path, name, encoding) for path, name in tracked(named))
        tables = tuple(replace(table, origin=Origin(encoding=encoding)) for table in tables)
    with stage(0.7, 1.0):
        experiment = read_experiment(tables, game, counts, games)
    refuse_doubts(experiment)
    return check_payoffs(experiment, payoffs)


def read_experiment(
    tables: tuple[Sheet, ...], game: AnyGame, counts: str | None, games: TreatmentGames = ()
) -> Experiment:
    """What is in doubt is read as it stands, and listed in the result."""
    records = check_records(tables, game, counts)
    games = games_for(records.treatment.labels, game, games, records.one_role)
    own_games = dict(games)
    seated = with_stand_ins(records, game, counts)
    keys = ranks(seated.treatment.codes, seated.group.codes)
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    strays = _alone(keys := keys[: len(records.period)])
    if len(game.infosets) == 1:  # where a newcomer's one row is a whole match
        strays = strays[np.bincount(records.subject.codes)[records.subject.codes[strays]] > 1]
    rematched = list(rematching_doubts(records))
    if len(strays) and rematched:
        raise NeedsMapping(rematched[0].question)
    if len(strays):
        row = int(strays[0])
        raise InputError(
            f"{records.place(row)}: no other row is of group {quoted(records.group[row])} in "
            f"treatment {quoted(records.treatment[row])}. Is one of the two mistyped?"
        )
    misgrouped = [*letter_case_doubts(records), *rematched]
    doubts = [*seated.doubts, *misgrouped]
    treatments: dict[str, list[Group]] = {label: [] for label in records.treatment.labels}
    cells, incomplete = 0, dict.fromkeys(treatments, 0)
    unstated: set[str] = set()  # the treatments in which everyone is only taken to have met
    for done, rows in enumerate(np.split(order, starts[1:])):
        layout = Layout(seated, own_games.get(records.treatment[int(rows[0])], game), rows)
        cells += layout.periods * game.action_count * layout.slots
        if cells > _MAX_CELLS:
            raise InputError(
                f"{records.place(int(rows[0]))}: periods × subjects × actions is over the limit "
                f'of {_MAX_CELLS:,} here. Is the "group" column missing?'
            )
        try:
            group = layout.group()
        except InputError:  # groups that are wrongly read as one have their subjects twice
            if misgrouped:
                raise NeedsMapping(misgrouped[0].question) from None
            raise
        treatments[group.treatment].append(group)
        incomplete[group.treatment] += layout.incomplete
        if group.everyone and not layout.says_everyone:
            unstated.add(group.treatment)
        if layout.chance_clash:
            doubts.append(Doubt("chance", "Chance's moves clash in a match.", layout.chance_clash))
        checkpoint(0.4 + 0.6 * done / len(starts))
    groups: list[Group] = []
    for treatment, own in treatments.items():
        if not isinstance(game, Game):
            groups += own
            continue
        all_complete = not incomplete[treatment] and all(g.seats is not None for g in own)
        doubts += missing_player_doubts(records, game, own, all_complete)
        own, alone = as_everyone(game, own, records.one_role, treatment not in unstated)
        incomplete[treatment] += alone
        as_played = _players_as_played(game, own, records.one_role)
        for group in (replace(g, as_played=() if g.everyone else as_played) for g in own):
            kept, lost = without_lost_rows(game, group, records.one_role)
            groups.append(kept)
            incomplete[treatment] += lost
        checkpoint()
    groups = [
        hiding_opponents(records, own_games.get(g.treatment, game), g, doubts) for g in groups
    ]
    reading = _how_recorded(game, groups) if isinstance(game, Game) else _other_sizes(groups)
    notes = [*records.readings, *reading, *opponents_notes(records, game, groups)]
    notes[1:1] = everyone_notes(groups, records.one_role, assumed=bool(unstated))
    notes += dict.fromkeys(doubt.note for doubt in doubts)
    if (human := human_rows(records.factors)) is not None:
        groups = [with_people_only(game, group, human) for group in groups]
        notes.append(ONLY_PEOPLE)
    notes += period_notes(records, keys)
    if count := sum(incomplete.values()):
        lack = "1 match lacks" if count == 1 else f"{count:,} matches lack"
        notes.append(f"{lack} a move: the other choices count, but no rule learns from them.")
    if len(strays := _alone(ranks(keys, records.subject.codes))):
        row = int(strays[0])
        others = f", like {len(strays) - 1:,} more" if len(strays) > 1 else ""
        subject = quoted(records.subject[row])
        notes.append(f"Subject {subject} has only one row ({records.place(row)}){others}.")
    name = names_listed(tables)
    experiment = Experiment(game, name, tuple(groups), records.factors, tuple(notes), games=games)
    return replace(experiment, one_role=records.one_role, tables=tables, doubts=tuple(doubts))


def _players_as_played(game: Game, groups: Sequence[Group], one_role: bool) -> tuple[int, ...]:
    """Of one treatment: those whose rows are likelier the moves made than whole strategies."""
    if not any(is_partly_recorded(game, group, one_role) for group in groups):
        return ()
    odds = sum(
        evidence_for_as_played(game, profiles, drawn)
        for group in groups
        if group.seats is not None and not group.everyone
        for _, profiles, drawn in matches_of(game, group, one_role).in_batches()
    )
    return tuple(np.flatnonzero(odds > 1e-6).tolist())


def _how_recorded(game: Game, groups: Sequence[Group]) -> Iterator[str]:
    """Only of the roles for which the two readings differ."""
    players = can_go_unreached(game)
    readings: dict[tuple[int, ...], dict[str, None]] = {}
    for group in groups:
        if players and group.seats is not None:
            readings.setdefault(group.as_played, {})[quoted(group.treatment)] = None
    for as_played, treatments in readings.items():
        kinds = {
            "the moves made": [game.player_names[p] for p in players if p in as_played],
            "whole strategies": [game.player_names[p] for p in players if p not in as_played],
        }
        parts = [f"{kind} for {listed(names)}" for kind, names in kinds.items() if names]
        where = f" in {listed(list(treatments), most=3)}" if len(readings) > 1 else ""
        yield f"Rows{where} read as {', and as '.join(parts)}."


def _other_sizes(groups: Sequence[Group]) -> Iterator[str]:
    """A file may have treatments with another number of players, but not only such."""
    if unseated := [group for group in groups if group.seats is None and not group.opponents]:
        if len(unseated) == len(groups):
            raise InputError(unseated[0].why_no_replay)
        count = f"{len(unseated):,} of {len(groups):,} groups"
        yield f"{count} cannot be replayed. {unseated[0].why_no_replay}"


def _alone(keys: Ints) -> Ints:
    """The rows that share their key with no other, if most rows share theirs with many."""
    _, inverse, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    sharing = sizes[inverse]
    return np.flatnonzero((sharing == 1) & (np.median(sharing) >= _MANY_ROWS))
