"""Reading Gambit's extensive-form format, .efg."""

from dataclasses import dataclass, field
from fractions import Fraction

from core.errors import quoted
from core.game.action_sets import InfoSet
from core.game.tokens import Tokens
from core.game.tree import MAX_LEVELS, MAX_NODES, ChanceMove, Game, Node, Outcome

_CHANCE = 0  # in place of a player's number
# Old files write a third as 0.333333.
_CHANCE_ROUNDING = Fraction(1, 100_000)
_FINEST = 10**1000  # exact sums slow down as their denominators grow


@dataclass
class _Moves:
    """An information set as the file first describes it."""

    label: str
    actions: tuple[str, ...]
    probabilities: tuple[Fraction, ...]
    position: int


@dataclass
class _Draft:
    label: str
    key: tuple[int, int] | None  # the player's and the set's number in the file
    outcome: Outcome | None
    children: list[int] = field(default_factory=list)


def parse_efg(text: str, source: str) -> Game:
    """`source` names the file in messages."""
    return _Reader(Tokens(text, source)).game()


class _Reader:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.players: tuple[str, ...] = ()
        self.sets: dict[tuple[int, int], _Moves] = {}
        self.outcomes: dict[int, tuple[Outcome, int]] = {}

    def game(self) -> Game:
        title, self.players = self.tokens.header("EFG", "2", "an extensive-form game")
        comment = self.tokens.optional_text() or ""
        drafts = self.tree()
        if self.tokens.peek():
            extra = self.tokens.take("more")
            raise self.tokens.error(f"the tree is complete, but {quoted(extra)} follows it.")
        infosets: list[InfoSet] = []
        index: dict[tuple[int, int] | None, int] = {}
        for key in sorted((key for key in self.sets if key[0] != _CHANCE), key=lambda key: key[0]):
            player = key[0] - 1
            number = infosets[-1].number + 1 if infosets and infosets[-1].player == player else 1
            index[key] = len(infosets)
            infosets.append(InfoSet(player, number, self.sets[key].label, self.sets[key].actions))
        nodes = tuple(
            Node(tuple(d.children), index.get(d.key), self.chance_moves(d), d.outcome, d.label)
            for d in drafts
        )
        return Game(title, self.players, tuple(infosets), nodes, comment)

    def tree(self) -> list[_Draft]:
        drafts: list[_Draft] = []
        above: list[tuple[_Draft, int]] = []  # the path to the next node, with each one's moves
        while not drafts or above:
            draft = self.node()
            if above:
                above[-1][0].children.append(len(drafts))
            drafts.append(draft)
            if draft.key:
                above.append((draft, len(self.sets[draft.key].actions)))
            if len(drafts) > MAX_NODES:
                raise self.tokens.error(f"the tree is over the limit of {MAX_NODES:,} nodes.")
            if len(above) > MAX_LEVELS:
                raise self.tokens.error(f"the tree is over the limit of {MAX_LEVELS} levels.")
            while above and len(above[-1][0].children) == above[-1][1]:
                above.pop()
        return drafts

    def node(self) -> _Draft:
        tokens = self.tokens
        wanted = "a node (p, c or t)"
        kind = tokens.take(wanted)
        if kind not in ("p", "c", "t"):
            raise tokens.unexpected(kind, wanted)
        label = tokens.text("the node's name")
        if kind == "t":
            return _Draft(label, None, self.outcome())
        player = tokens.whole("the player's number") if kind == "p" else _CHANCE
        if kind == "p" and not 1 <= player <= len(self.players):
            raise tokens.error(f"there is no player {player}: the game has {len(self.players)}.")
        key = (player, tokens.whole("the information set's number"))
        self.infoset(key)
        return _Draft(label, key, self.outcome())

    def infoset(self, key: tuple[int, int]) -> None:
        tokens = self.tokens
        owner = "chance" if key[0] == _CHANCE else f"player {key[0]}"
        name = f"information set {key[1]} of {owner}"
        label = tokens.optional_text() or ""
        if not tokens.skip("{"):
            if key not in self.sets:
                raise tokens.error(f"{name} appears for the first time, but lists no actions.")
            return
        position = tokens.position
        actions, probabilities = [], []
        for _ in tokens.entries("actions"):
            actions.append(tokens.text("an action's label"))
            if key[0] == _CHANCE:
                probabilities.append(tokens.number("the move's probability"))
        if not actions:
            raise tokens.error(f"{name} has no actions.")
        moves = _Moves(label, tuple(actions), self.summing_to_one(probabilities), position)
        first = self.sets.setdefault(key, moves)
        if (first.actions, first.probabilities) != (moves.actions, moves.probabilities):
            line = tokens.line(first.position)
            raise tokens.error(f"{name} has other moves here than on line {line}.")

    def summing_to_one(self, probabilities: list[Fraction]) -> tuple[Fraction, ...]:
        total = Fraction(0)
        for probability in probabilities:
            total += probability
            if total.denominator > _FINEST:
                raise self.tokens.error("the chance probabilities have too many digits to add up.")
        if any(probability < 0 for probability in probabilities):
            raise self.tokens.error("a chance move has a negative probability.")
        if probabilities and abs(total - 1) > _CHANCE_ROUNDING:
            raise self.tokens.error(f"the chance probabilities sum to {float(total):g}, not 1.")
        return tuple(probability / total for probability in probabilities)

    def outcome(self) -> Outcome | None:
        tokens = self.tokens
        number = tokens.whole("the outcome's number")
        label = tokens.optional_text() or ""
        if not tokens.skip("{"):
            if number and number not in self.outcomes:
                raise tokens.error(f"outcome {number} appears for the first time without payoffs.")
            return self.outcomes[number][0] if number else None
        position = tokens.position
        payoffs = tokens.payoffs(number, len(self.players))
        if not number:
            raise tokens.error("outcome 0 means no outcome, so it cannot have payoffs.")
        first, where = self.outcomes.setdefault(number, (Outcome(label, payoffs), position))
        if first.payoffs != payoffs:
            line = tokens.line(where)
            raise tokens.error(f"outcome {number} has other payoffs here than on line {line}.")
        return first

    def chance_moves(self, draft: _Draft) -> tuple[ChanceMove, ...]:
        if draft.key is None or draft.key[0] != _CHANCE:
            return ()
        moves = self.sets[draft.key]
        return tuple(map(ChanceMove, moves.actions, moves.probabilities))
