import numpy as np
import pytest

from core.game.library import load_game
from core.game.signalling import separation, signalling_of
from tests.games import HORSE, game

BEER = load_game("beer-quiche")


def test_types_and_messages_are_found():
    found = signalling_of(BEER)
    assert (found.sender, found.types) == (0, (1, 8))
    assert [(m.nodes, m.infoset) for m in found.messages] == [((2, 9), 2), ((5, 12), 3)]


def test_a_message_may_end_the_game():
    assert [m.infoset for m in signalling_of(load_game("poker")).messages] == [2, None]


def test_other_games_are_not_signalling_games():
    def variant(sender, receiver):
        lines = ['EFG 2 R "" { "S" "R" }', 'c "" 1 "" { "a" 1/2 "b" 1/2 } 0']
        for kind in range(2):
            lines.append(f'p "" 1 {sender[kind]} "" {{ "x" "y" }} 0')
            for heard in receiver[kind]:
                lines += [f'p "" 2 {heard} "" {{ "u" "v" }} 0', 't "" 0', 't "" 0']
        return signalling_of(game("\n".join(lines)))

    assert variant((1, 2), ((1, 2), (1, 2)))
    assert not variant((1, 1), ((1, 2), (1, 2)))  # the sender does not see the type
    assert not variant((1, 2), ((1, 2), (3, 4)))  # the receiver sees it
    assert not variant((1, 2), ((1, 1), (1, 1)))  # the receiver does not see the message
    assert not signalling_of(HORSE)
    assert not signalling_of(load_game("trust"))


@pytest.mark.parametrize(
    ("strong", "weak", "name"),
    [
        (1, 1, "pooling"),
        (0.3, 0.3, "pooling"),
        (1, 0, "separating"),
        (0, 1, "separating"),
        (1, 0.2, "partly separating"),
        (0.6, 0.2, "partly separating"),
    ],
)
def test_play_is_named_by_what_the_message_tells(strong, weak, name):
    assert separation(BEER, np.array([strong, 1 - strong, weak, 1 - weak, 1, 0, 1, 0])) == name
