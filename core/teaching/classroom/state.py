"""A class as a state that events change. It has no clock, socket or file."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from core.data.experiment import BOT, DEFAULT, HUMAN
from core.errors import InputError, quoted
from core.game.formula.game import NumberGame
from core.game.kinds import parse_game_text
from core.game.tree import Game
from core.teaching.classroom import events
from core.teaching.classroom.events import Event, Header, Seat
from core.teaching.classroom.everyone import outcome_shares
from core.teaching.classroom.setup import MAX_PERIODS
from core.teaching.classroom.subjects import Subject, Turn
from core.teaching.play.conditions import Counts, by_set, is_choice, movers
from core.teaching.play.numbers import only_choice, outcomes_of

Phase = Literal["waiting", "choosing", "ended"]
Slot = dict[int, Subject]  # a subject for each of the `places`


class Classroom:
    def __init__(self, header: Header) -> None:
        self.header, self.setup = header, header.setup
        self.game = parse_game_text(header.game, "its game")
        self.setup.check(self.game)
        is_tree = isinstance(self.game, Game)
        # Of a match: the players who move, or all those of a game of numbers.
        self.places = movers(self.game) if is_tree else list(range(self.game.seats_a_role))
        self.periods, self.closed = self.setup.periods, 0  # planned, and played
        self.students: dict[str, Subject] = {}  # by label, with those who were removed
        self.by_digest: dict[str, Subject] = {}
        self.bots: list[Subject] = []  # with those who gave up their seat
        self.seated: list[Subject] = []  # all who ever had a seat, in that order
        self.groups: list[list[Slot]] = []
        self.chosen: dict[str, Counts] = {}  # in the open period
        self.awaited: set[str] = set()  # present, and still to choose
        self.joined = 0  # and not removed
        self.paused, self.pause_reason, self.stopped = False, "", False
        self.port: int | None = None

    @property
    def phase(self) -> Phase:
        if self.stopped or self.closed >= self.periods:
            return "ended"
        return "choosing" if self.groups else "waiting"

    @property
    def period(self) -> int:
        """The open one; 0 before the start, and the last one played after the end."""
        return self.closed + 1 if self.phase == "choosing" else self.closed

    def plays_now(self, subject: Subject) -> bool:
        return self.phase == "choosing" and not subject.removed and subject.first <= self.period

    def slots_in_play(self) -> Iterator[list[Slot]]:
        """For each group that plays the open period."""
        for group in self.groups:
            if slots := [slot for slot in group if slot[self.places[0]].first <= self.period]:
                yield slots

    def by_set(self, player: int, counts: Counts) -> list[list[int]]:
        return by_set(self.game, self.game.player_infosets[player], counts)

    def is_choice(self, player: int, counts: Counts) -> bool:
        return is_choice(self.game, self.game.player_infosets[player], counts, self.setup.plays)

    def apply(self, event: Event) -> None:
        """An event that no request could have given, as in a damaged record, is an error."""
        match event:
            case events.Listening():
                self.port = event.port
            case events.Joined():
                self._join(event)
            case events.Started():
                self._start(event)
            case events.Chose():
                self._choose(event)
            case events.Closed():
                self._close(event)
            case events.Returned():
                student = self._student(event.subject)
                student.present = True
                self._await(student)
            case events.Removed():
                self._remove(self._student(event.subject))
            case events.Paused():
                self.paused, self.pause_reason = True, event.reason
            case events.Resumed():
                self.paused, self.pause_reason = False, ""
            case events.Extended():
                _require(self.periods < event.periods <= MAX_PERIODS, "no periods are added")
                self.periods = event.periods
                self._await_all()
            case events.Ended():
                self.stopped = True
                self._await_all()

    def _student(self, label: str) -> Subject:
        student = self.students.get(label)
        if student is None or student.removed:
            raise InputError(f"subject {quoted(label)} is not in the class")
        return student

    def _await(self, student: Subject) -> None:
        if student.present and self.plays_now(student) and student.label not in self.chosen:
            self.awaited.add(student.label)

    def _await_all(self) -> None:
        self.awaited = set()
        for student in self.students.values():
            self._await(student)

    def _join(self, event: events.Joined) -> None:
        _require(event.subject == str(len(self.students) + 1), "a student joins out of turn")
        _require((event.seat is None) == (not self.groups), "a student has no proper seat")
        student = Subject(event.subject, digest=event.digest, name=event.name)
        if seat := event.seat:
            if seat.group == len(self.groups):
                self.groups.append([])
            _require(
                seat.group < len(self.groups)
                and seat.slot <= len(self.groups[seat.group])
                and seat.player in self.places,
                "there is no such seat",
            )
            if seat.slot == len(self.groups[seat.group]):
                self._add_slot(seat.group, [None] * len(self.places), self.period + 1)
            bot = self.groups[seat.group][seat.slot][seat.player]
            _require(bot.is_bot, "the seat is taken")
            self._seat(student, seat, max(bot.first, self.period))
        self.students[student.label] = student
        if event.digest:
            self.by_digest[event.digest] = student
        self.joined += 1
        self._await(student)

    def _start(self, event: events.Started) -> None:
        slots = [slot for group in event.groups for slot in group]
        dealt = sorted(label for slot in slots for label in slot if label is not None)
        _require(
            self.phase == "waiting"
            and all(event.groups)
            and {len(slot) for slot in slots} == {len(self.places)}
            and dealt == sorted(label for label, s in self.students.items() if not s.removed),
            "the groups are not those of the students who had joined",
        )
        for at, group in enumerate(event.groups):
            self.groups.append([])
            for labels in group:
                self._add_slot(at, list(labels), 1)
        self._await_all()

    def _add_slot(self, group: int, labels: list[str | None], first: int) -> None:
        self.groups[group].append({})
        for player, label in zip(self.places, labels, strict=True):
            subject = self._new_bot() if label is None else self.students[label]
            self._seat(subject, Seat(group, player, len(self.groups[group]) - 1), first)

    def _new_bot(self) -> Subject:
        self.bots.append(Subject(f"{BOT} {len(self.bots) + 1}", is_bot=True))
        return self.bots[-1]

    def _seat(self, subject: Subject, seat: Seat, first: int) -> None:
        subject.seat, subject.first = seat, first
        subject.player = seat.player if isinstance(self.game, Game) else 0
        self.seated.append(subject)
        self.groups[seat.group][seat.slot][seat.player] = subject

    def _remove(self, student: Subject) -> None:
        student.removed = True
        self.joined -= 1
        self.chosen.pop(student.label, None)
        self.awaited.discard(student.label)
        if student.seat:
            self._seat(self._new_bot(), student.seat, max(student.first, self.period))

    def _choose(self, event: events.Chose) -> None:
        student = self._student(event.subject)
        _require(self.plays_now(student) and event.period == self.period, "the period is not open")
        _require(self.is_choice(student.player, event.counts), "the choice does not fit the game")
        student.changes = student.changes + 1 if student.label in self.chosen else 0
        student.present, student.missed = True, 0
        self.chosen[student.label] = event.counts
        self.awaited.discard(student.label)

    def _close(self, event: events.Closed) -> None:
        _require(self.phase == "choosing" and event.period == self.period, "the period is not open")
        groups = [[s for slot in slots for s in slot.values()] for slots in self.slots_in_play()]
        playing = {subject.label: subject for group in groups for subject in group}
        matched = [label for match in event.matches for label in match.subjects]
        _require(
            sorted([*self.chosen, *event.stand_ins]) == sorted(playing) == sorted(matched)
            and all(self.is_choice(playing[s].player, own) for s, own in event.stand_ins.items())
            and all(self._is_match(match, playing) for match in event.matches),
            "the period's choices and matches do not fit together",
        )
        if isinstance(self.game, Game):
            turns = self._turns_in_tree(self.game, event, groups, playing)
        else:
            turns = self._turns_of_numbers(self.game, event, playing)
        for subject, turn in turns:
            subject.turns.append(turn)
            if turn.who == HUMAN:
                subject.earned += turn.points
            # If nobody chose, the lecturer spoke or the network was down. Were all then taken
            # for gone, the first one back would play through the periods alone.
            elif turn.who == DEFAULT and subject.present and self.chosen:
                subject.present, subject.missed = False, subject.missed + 1
        self.closed, self.chosen = event.period, {}
        self._await_all()

    def _turns_in_tree(
        self,
        game: Game,
        event: events.Closed,
        groups: list[list[Subject]],
        playing: dict[str, Subject],
    ) -> Iterator[tuple[Subject, Turn]]:
        counts = self.chosen | event.stand_ins
        sampled = {label: match.sampled for match in event.matches for label in match.subjects}
        everyone = self.setup.matching == "everyone"
        meetings = groups if everyone else [[playing[s] for s in m.subjects] for m in event.matches]
        for at, subjects in enumerate(meetings):
            met = tuple((subject.player, counts[subject.label]) for subject in subjects)
            shares = outcome_shares(game, met, self.setup.plays) if everyone else []
            for place, subject in enumerate(subjects):
                histogram = shares[place] if everyone else event.matches[at].histogram
                leaf, who = sampled[subject.label], self._who(subject)
                points = self.setup.points(game, subject.player, histogram, leaf)
                number, own = 0 if everyone else at + 1, counts[subject.label]
                yield subject, Turn(event.period, own, who, number, met, histogram, leaf, points)

    def _turns_of_numbers(
        self, game: NumberGame, event: events.Closed, playing: dict[str, Subject]
    ) -> Iterator[tuple[Subject, Turn]]:
        counts = self.chosen | event.stand_ins
        for number, match in enumerate(event.matches, 1):
            chosen = [counts[label].index(1) for label in match.subjects]
            outcomes = outcomes_of(game, np.array(chosen))
            for label, place, (case, points) in zip(match.subjects, chosen, outcomes, strict=True):
                own, who = only_choice(place, game.action_count), self._who(playing[label])
                yield playing[label], Turn(event.period, own, who, number, (), (), 0, points, case)

    def _is_match(self, match: events.Match, playing: dict[str, Subject]) -> bool:
        seats = [seat for label in match.subjects if (seat := playing[label].seat)]
        is_one_group = len({seat.group for seat in seats}) == 1
        if not isinstance(self.game, Game):
            return is_one_group and len(seats) == len(self.places)
        leaves = len(self.game.leaves)
        if self.setup.matching == "everyone":
            return match.sampled < leaves
        return (
            [seat.player for seat in seats] == self.places
            and is_one_group
            and match.sampled < len(match.histogram) == leaves
            and sum(match.histogram) == self.setup.plays
        )

    def _who(self, subject: Subject) -> str:
        if subject.is_bot:
            return BOT
        return HUMAN if subject.label in self.chosen else DEFAULT


def _require(holds: bool, cause: str) -> None:
    if not holds:
        raise InputError(cause)
