"""The page and the calls that a host answers, all under the class's code."""

import asyncio
import hmac
from collections.abc import Callable
from functools import partial
from typing import Any

from aiohttp import web

from core.errors import InputError
from core.files import RESOURCES
from core.game.formula.game import NumberGame
from core.host import guards
from core.host.client import RECORD_PART_BYTES
from core.host.guards import Gate, Refused, answer, body_of, notice, whole_number
from core.host.live import LiveClass, NotSaved, Request
from core.host.new_class import new_secret
from core.host.verdicts import Verdicts
from core.teaching.classroom import requests, screens
from core.teaching.classroom.events import Event
from core.teaching.classroom.number_screens import payoffs_against
from core.teaching.classroom.state import Classroom
from core.teaching.classroom.subjects import Subject

# Not from `mimetypes`, which on Windows may call a script plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_SHORTEST_SECRET = 16
_FOR_THE_LECTURER = (
    "This is the lecturer's address of a class. To show and control the class, copy the whole "
    "address into Selten Lab's window: choose Play with the class, and paste it under Server. "
    "Keep it from the students, since it ends in the key."
)


def _close_period(room: Classroom, period: object) -> list[Event]:
    if period not in (None, room.period):
        raise requests.NotNow(f"That period is not open. This is period {room.period}.")
    return requests.close_period(room)


_CONTROLS: dict[str, Callable[[Classroom, dict[str, Any]], list[Event]]] = {
    "start": lambda room, _: requests.start(room),
    "pause": lambda room, _: requests.pause(room),
    "resume": lambda room, _: requests.resume(room),
    "close-period": lambda room, body: _close_period(room, body.get("period")),
    "add-periods": lambda room, body: requests.add_periods(room, body.get("periods")),
    "remove": lambda room, body: requests.remove(room, body.get("subject")),
    "end": lambda room, _: requests.end(room),
}


class Calls:
    def __init__(self, live: LiveClass) -> None:
        self._live, self._room = live, live.room
        self._gate = Gate(live.room.header.code)
        self._verdicts = Verdicts(live.room)
        self._game = screens.game_screen(live.room)
        files = (path for path in (RESOURCES / "class").iterdir() if path.suffix in _TYPES)
        self._files = {path.name: (path.read_bytes(), _TYPES[path.suffix]) for path in files}

    def application(self) -> web.Application:
        application = web.Application(
            middlewares=[guards.with_errors_and_headers], client_max_size=guards.MAX_BODY_BYTES
        )
        application.add_routes(
            [
                web.get("/{code}/state", self._state),
                web.post("/{code}/choice", self._choice),
                web.post("/{code}/join", self._join),
                web.get("/{code}/game", self._describe_game),
                web.get("/{code}/payoffs", self._payoffs),
                web.get("/{code}/lecturer/status", self._status),
                web.get("/{code}/lecturer/record", self._record),
                web.post(f"/{{code}}/lecturer/{{name:{'|'.join(_CONTROLS)}}}", self._control),
                web.get("/{code}/lecturer", self._explain_address),
                web.get("/{code}/{name:[^/]*}", self._file),
                web.get("/{code:[^/.]+}", self._add_slash),
                web.get("/", self._ask_for_code),
            ]
        )
        return application

    async def _admit_anyone(self, request: web.Request) -> None:
        await self._gate.admit(request, None)

    async def _admit_student(self, request: web.Request) -> Subject:
        student = requests.student_with(self._room, guards.bearer(request))
        await self._gate.admit(request, student.label if student else None)
        if student is None:
            raise Refused(401, "The class does not know this token. Join first.")
        return student

    async def _admit_lecturer(self, request: web.Request) -> None:
        has_key = guards.is_same_secret(guards.bearer(request), self._room.header.key)
        await self._gate.admit(request, "lecturer" if has_key else None)
        if not has_key:
            raise Refused(401, "This needs the lecturer's key. Check the lecturer's address.")

    async def _change(self, request: Request, student: Subject | None = None) -> None:
        try:
            await self._live.change(request, student.label if student else None)
        except requests.NotNow as error:
            raise Refused(409, str(error)) from None
        except InputError as error:
            raise Refused(422, str(error)) from None
        except NotSaved as error:
            raise Refused(503, str(error)) from None

    def _note_presence(self, student: Subject, choosing: bool) -> None:
        """Nobody waits for it. If it cannot be written, the phone's next call tries again."""
        seen = partial(requests.seen, student=student, choosing=choosing)
        if seen(self._room):
            self._live.change(seen, student.label).add_done_callback(asyncio.Future.exception)

    async def _ask_for_code(self, _: web.Request) -> web.Response:
        raise Refused(404, "The address ends in the class's code. Check it on the projector.")

    async def _add_slash(self, request: web.Request) -> web.Response:
        """The page's links are relative, and so is this, for the sake of a proxy's prefix."""
        await self._admit_anyone(request)
        return web.Response(status=307, headers={"Location": f"{self._room.header.code}/"})

    async def _file(self, request: web.Request) -> web.Response:
        await self._admit_anyone(request)
        if (name := request.match_info["name"] or "index.html") not in self._files:
            raise web.HTTPNotFound
        body, kind = self._files[name]
        response = web.Response(body=body, content_type=kind, charset="utf-8")
        response.enable_compression()
        return response

    async def _describe_game(self, request: web.Request) -> web.Response:
        await self._admit_anyone(request)
        return answer(self._game)

    async def _payoffs(self, request: web.Request) -> web.Response:
        await self._admit_student(request)
        if not isinstance(game := self._room.game, NumberGame):
            raise web.HTTPNotFound
        others, tied = (whole_number(request, name) for name in ("others", "tied"))
        try:
            return answer({"payoffs": payoffs_against(game, others, tied)})
        except InputError as error:
            raise Refused(422, str(error)) from None

    async def _join(self, request: web.Request) -> web.Response:
        await self._admit_anyone(request)
        body = await body_of(request)
        token = self._token_for(body.get("secret"))
        await self._change(lambda room: requests.join(room, token, body.get("name")))
        return answer({"token": token})

    def _token_for(self, secret: object) -> str:
        """The same secret gives the same token, so that a join can be sent again."""
        if secret is None:
            return new_secret()
        if not isinstance(secret, str) or len(secret) < _SHORTEST_SECRET:
            raise Refused(422, f"A secret is a random text of {_SHORTEST_SECRET} or more letters.")
        return hmac.new(self._room.header.key.encode(), secret.encode(), "sha256").hexdigest()

    async def _state(self, request: web.Request) -> web.Response:
        student = await self._admit_student(request)
        self._note_presence(student, choosing=False)
        since, verdict = whole_number(request, "since"), self._verdicts.of(student.label)
        screen = screens.student_screen(self._room, student, since, verdict)
        return answer(screen | {"seconds_left": self._live.clock.seconds_left})

    async def _choice(self, request: web.Request) -> web.Response:
        student = await self._admit_student(request)
        body = await body_of(request)
        period, counts = body.get("period"), body.get("counts")
        try:
            await self._change(lambda room: requests.choose(room, student, period, counts), student)
        finally:
            self._note_presence(student, choosing=True)
        return answer({"period": period})

    async def _explain_address(self, request: web.Request) -> web.Response:
        await self._admit_anyone(request)
        return notice(_FOR_THE_LECTURER)

    def _lecturer_screen(self) -> web.Response:
        added = {"seconds_left": self._live.clock.seconds_left, "bytes": self._live.record.size}
        return answer(screens.lecturer_screen(self._room) | added)

    async def _status(self, request: web.Request) -> web.Response:
        await self._admit_lecturer(request)
        return self._lecturer_screen()

    async def _control(self, request: web.Request) -> web.Response:
        await self._admit_lecturer(request)
        control, body = _CONTROLS[request.match_info["name"]], await body_of(request)
        await self._change(lambda room: control(room, body))
        return self._lecturer_screen()

    async def _record(self, request: web.Request) -> web.Response:
        await self._admit_lecturer(request)
        start = whole_number(request, "from")
        part = await asyncio.to_thread(self._live.record.read_from, start, RECORD_PART_BYTES)
        return web.Response(body=part, content_type="application/jsonl")
