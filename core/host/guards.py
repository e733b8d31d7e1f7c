"""What every request passes first: the code, the token or key, and the limits on size and rate."""

import asyncio
import hmac
import html
import logging
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any

import msgspec
from aiohttp import web
from aiohttp.http import HttpProcessingError

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

MAX_BODY_BYTES = 4096
CALLS_A_SECOND, CALLS_AT_ONCE = 50, 300  # for each token, and for the key
OPEN_CALLS_A_SECOND, OPEN_CALLS_AT_ONCE = 1000, 10_000  # for all calls with neither
GUESSES_A_SECOND, GUESSES_AT_ONCE = 1, 10
GUESS_DELAY_SECONDS, GUESSES_SIDE_BY_SIDE = 1.0, 100
_BODY_SECONDS = 10
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Server": "Selten Lab",
}


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Rate:
    """A token bucket: so many at once, and from then on so many a second."""

    def __init__(self, a_second: float, at_once: int) -> None:
        self._a_second, self._at_once = a_second, at_once
        self._left, self._time = float(at_once), monotonic()

    def is_used_up(self) -> bool:
        now = monotonic()
        self._left = min(self._at_once, self._left + (now - self._time) * self._a_second)
        self._time = now
        return self._left < 1

    def count(self) -> None:
        self._left = max(0.0, self._left - 1)

    def check(self) -> None:
        if self.is_used_up():
            raise Refused(429, "Too many requests. Wait a second, and try again.")
        self.count()


def is_same_secret(given: str, secret: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, secret)


def bearer(request: web.Request) -> str:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" and secret.isascii() else ""


class Gate:
    """It tells callers apart by token or key alone, since a whole hall may share one address."""

    def __init__(self, code: str) -> None:
        self._code = code.upper()
        self._guesses = Rate(GUESSES_A_SECOND, GUESSES_AT_ONCE)
        self._places = asyncio.Semaphore(GUESSES_SIDE_BY_SIDE)
        self._open_calls = Rate(OPEN_CALLS_A_SECOND, OPEN_CALLS_AT_ONCE)
        self._calls: dict[object, Rate] = {}

    async def admit(self, request: web.Request, caller: object | None) -> None:
        """`caller` stands for a valid token or key."""
        is_right = is_same_secret(request.match_info["code"].upper(), self._code)
        if caller is not None and is_right:
            if caller not in self._calls:
                self._calls[caller] = Rate(CALLS_A_SECOND, CALLS_AT_ONCE)
            self._calls[caller].check()
            return
        # A wrong code holds a place for a while. A right one queues for a place too, or its quick
        # answer would give it away, but frees it at once. It is never refused for others' guesses.
        async with self._places:
            is_gone = request.transport is None  # so it learns nothing, and may hold nobody up
            if not is_right and not is_gone:
                must_wait = self._guesses.is_used_up()
                self._guesses.count()
                if must_wait:
                    await asyncio.sleep(GUESS_DELAY_SECONDS)
        if not is_right:
            raise Refused(404, "No class has this code. Check the address on the projector.")
        self._open_calls.check()


async def body_of(request: web.Request) -> dict[str, Any]:
    too_large = Refused(413, f"A request may have at most {MAX_BODY_BYTES:,} bytes.")
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise too_large
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            text = await request.read()
        return msgspec.json.decode(text or b"{}", type=dict)
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except msgspec.ValidationError as error:
        raise Refused(422, f"The request is not as expected. {error}.") from None
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise Refused(400, "The request is not JSON.") from None
    except (OSError, web.RequestPayloadError, HttpProcessingError):
        raise Refused(400, "The request did not arrive whole.") from None


def whole_number(request: web.Request, name: str) -> int:
    """From the query, or 0."""
    text = request.query.get(name, "0")
    if not (text.isascii() and text.isdigit() and len(text) < 16):
        raise Refused(422, f"The value of {name} is not a whole number.")
    return int(text)


def answer(content: object, status: int = 200) -> web.Response:
    body = msgspec.json.encode(content)
    return web.Response(body=body, status=status, content_type="application/json")


def notice(text: str, status: int = 200) -> web.Response:
    """For an address that someone has typed into a browser."""
    page = (
        '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">'
        '<meta name="color-scheme" content="light dark">'
        f"<title>Selten Lab</title><h1>Selten Lab</h1><p>{html.escape(text)}</p></html>"
    )
    return web.Response(text=page, status=status, content_type="text/html")


def _refusal(request: web.Request, message: str, status: int) -> web.Response:
    if "text/html" in request.headers.get("Accept", ""):
        return notice(message, status)
    return answer({"error": message}, status)


@web.middleware
async def with_errors_and_headers(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        response = await handler(request)
    except Refused as refusal:
        response = _refusal(request, str(refusal), refusal.status)
    except web.HTTPException as refusal:
        response = _refusal(request, "The host has no such page or call.", refusal.status)
    except Exception:
        logging.getLogger(__name__).exception("A request failed.")
        response = _refusal(request, "The host could not do this.", 500)
    response.headers.update(_HEADERS)
    if response.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if response.status in (429, 503):
        response.headers["Retry-After"] = "1"
    return response
