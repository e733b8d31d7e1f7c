"""Reading Gambit's extensive-form format, .efg."""

from fractions import Fraction

from core.errors import quoted
from core.game.draft import DraftNode, DraftSet, game_of
from core.game.tokens import Tokens
from core.game.tree import MAX_LEVELS, MAX_NODES, ChanceMove, Game, Outcome

_CHANCE = 0  # in place of a player's number
# Old files write a third as 0.333333.
_CHANCE_ROUNDING = Fraction(1, 100_000)
_FINEST = 10**1000  # exact sums slow down as their denominators grow


def parse_efg(text: str, source: str) -> Game:
    """`source` names the file in messages."""
    return _Reader(Tokens(text, source)).game()


class _Reader:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.players: tuple[str, ...] = ()
        # By their numbers in the file: each as it is first described, and where.
        self.sets: dict[tuple[int, int], tuple[DraftNode, int]] = {}
        self.outcomes: dict[int, tuple[Outcome, int]] = {}

    def game(self) -> Game:
        title, self.players = self.tokens.header("EFG", "2", "an extensive-form game")
        comment = self.tokens.optional_text()
        root = self.tree()
        if self.tokens.peek():
            extra = self.tokens.take("more")
            raise self.tokens.error(f"the tree is complete, but {quoted(extra)} follows it.")
        return game_of(root, title, self.players, comment)

    def tree(self) -> DraftNode:
        root, count = self.node(), 1
        above = [root] if root.move_count else []  # the path to the next node
        while above:
            node, count = self.node(), count + 1
            above[-1].children.append(node)
            if node.move_count:
                above.append(node)
            if count > MAX_NODES:
                raise self.tokens.error(f"the tree is over the limit of {MAX_NODES:,} nodes.")
            if len(above) > MAX_LEVELS:
                raise self.tokens.error(f"the tree is over the limit of {MAX_LEVELS} levels.")
            while above and len(above[-1].children) == above[-1].move_count:
                above.pop()
        return root

    def node(self) -> DraftNode:
        tokens = self.tokens
        wanted = "a node (p, c or t)"
        kind = tokens.take(wanted)
        if kind not in ("p", "c", "t"):
            raise tokens.unexpected(kind, wanted)
        label = tokens.text("the node's name")
        if kind == "t":
            return DraftNode(label, self.outcome())
        player = tokens.whole("the player's number") if kind == "p" else _CHANCE
        if kind == "p" and not 1 <= player <= len(self.players):
            raise tokens.error(f"there is no player {player}: the game has {len(self.players)}.")
        first = self.moves(player, tokens.whole("the information set's number"))
        return DraftNode(label, self.outcome(), first.infoset, first.chance)

    def moves(self, player: int, number: int) -> DraftNode:
        """A node that has only the moves of this information set."""
        tokens = self.tokens
        owner = "chance" if player == _CHANCE else f"player {player}"
        name = f"information set {number} of {owner}"
        label = tokens.optional_text()
        if not tokens.skip("{"):
            if (player, number) not in self.sets:
                raise tokens.error(f"{name} appears for the first time, but lists no actions.")
            return self.sets[player, number][0]
        position = tokens.position
        actions, probabilities = [], []
        for _ in tokens.entries("actions"):
            actions.append(tokens.text("an action's label"))
            if player == _CHANCE:
                probabilities.append(tokens.number("the move's probability"))
        if not actions:
            raise tokens.error(f"{name} has no actions.")
        if player == _CHANCE:
            own = DraftNode(chance=[*map(ChanceMove, actions, self.summing_to_one(probabilities))])
        else:
            own = DraftNode(infoset=DraftSet(player - 1, actions, label))
        first, where = self.sets.setdefault((player, number), (own, position))
        if (first.move_labels, first.chance) != (actions, own.chance):
            raise tokens.error(f"{name} has other moves here than on line {tokens.line(where)}.")
        return first

    def summing_to_one(self, probabilities: list[Fraction]) -> tuple[Fraction, ...]:
        total = Fraction(0)
        for probability in probabilities:
            total += probability
            if total.denominator > _FINEST:
                raise self.tokens.error("the chance probabilities have too many digits to add up.")
        if any(probability < 0 for probability in probabilities):
            raise self.tokens.error("a chance move has a negative probability.")
        if abs(total - 1) > _CHANCE_ROUNDING:
            raise self.tokens.error(f"the chance probabilities sum to {float(total):g}, not 1.")
        return tuple(probability / total for probability in probabilities)

    def outcome(self) -> Outcome | None:
        tokens = self.tokens
        number = tokens.whole("the outcome's number")
        label = tokens.optional_text()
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
