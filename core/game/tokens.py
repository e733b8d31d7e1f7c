"""The words of Gambit's file formats: quoted text, braces, numbers and bare words."""

import re
from collections.abc import Iterator
from fractions import Fraction

from core.errors import InputError, quoted
from core.game.tree import MAX_LEVELS, MAX_NODES

# Commas only ever separate, so they count as space. A lone quote is text that never closes.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}"]|[^\s,{}"]+', re.DOTALL)
_NUMBER = re.compile(
    r"[-+]?(\d{1,60}/\d{1,60}|(\d{1,60}\.?\d{0,60}|\.\d{1,60})([eE][-+]?\d\d?)?)", re.ASCII
)


class Tokens:
    def __init__(self, text: str, source: str) -> None:
        self._text = text
        self._source = source
        self._matches = _TOKEN.finditer(text)
        self._next = next(self._matches, None)
        self.position = 0  # of the token last taken

    def error(self, cause: str) -> InputError:
        return InputError(f"{self._source}, line {self.line(self.position)}: {cause}")

    def line(self, position: int) -> int:
        return self._text.count("\n", 0, position) + 1

    def peek(self) -> str:
        """The next token, or nothing at the end of the file."""
        return self._next.group() if self._next else ""

    def take(self, wanted: str) -> str:
        if self._next is None:
            raise self.error(f"the file ends where {wanted} should follow. Is it cut short?")
        token, self.position = self._next.group(), self._next.start()
        self._next = next(self._matches, None)
        if token == '"':
            raise self.error("a quotation mark is never closed.")
        return token

    def unexpected(self, token: str, wanted: str) -> InputError:
        found = quoted(token.strip('"'))
        return self.error(f"expected {wanted}, but found {found}.")

    def symbol(self, symbol: str, wanted: str) -> None:
        if (token := self.take(wanted)) != symbol:
            raise self.unexpected(token, wanted)

    def skip(self, symbol: str) -> bool:
        """Take the next token if it is `symbol`."""
        return self.peek() == symbol and bool(self.take(symbol))

    def entries(self, what: str) -> Iterator[int]:
        """Yields for each entry of a list, up to its closing brace."""
        for at in range(MAX_NODES + 1):
            if self.skip("}"):
                return
            yield at
        raise self.error(f"the list of {what} is over the limit of {MAX_NODES:,}.")

    def text(self, wanted: str) -> str:
        token = self.take(wanted)
        if not token.startswith('"'):
            raise self.unexpected(token, f"{wanted} in quotation marks")
        return re.sub(r'\\(["\\])', r"\1", token[1:-1])

    def optional_text(self) -> str:
        return self.text("a label") if self.peek().startswith('"') else ""

    def whole(self, wanted: str) -> int:
        token = self.take(wanted)
        if not re.fullmatch(r"[0-9]{1,18}", token):
            raise self.unexpected(token, wanted)
        return int(token)

    def number(self, wanted: str) -> Fraction:
        token = self.take(wanted)
        if not _NUMBER.fullmatch(token) or re.search(r"/0+$", token):
            raise self.unexpected(token, wanted)
        return Fraction(token)

    def header(self, kind: str, version: str, what: str) -> tuple[str, tuple[str, ...]]:
        """The title and the players."""
        start = f'"{kind} {version} R"'
        if not self.skip(kind):
            raise self.error(f"this is not {what}: it must start with {start}.")
        self.symbol(version, f"the format's version, {version}")
        if not self.skip("D"):
            self.symbol("R", f"the letter R of {start}")
        title = self.text("the title")
        self.symbol("{", "the list of players")
        players = [self.text("a player's name") for _ in self.entries("players")]
        if not players:
            raise self.error("the game has no players.")
        if len(players) > MAX_LEVELS:
            raise self.error(f"the game is over the limit of {MAX_LEVELS} players.")
        return title, tuple(players)

    def payoffs(self, outcome: int, players: int) -> tuple[Fraction, ...]:
        """Up to the closing brace."""
        payoffs = [self.number("a payoff") for _ in self.entries("payoffs")]
        if len(payoffs) != players:
            raise self.error(
                f"outcome {outcome} needs a payoff for each of {players} players, "
                f"but has {len(payoffs)}."
            )
        return tuple(payoffs)
