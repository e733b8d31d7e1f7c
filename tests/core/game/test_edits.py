import random
from fractions import Fraction

import pytest

from core.errors import InputError
from core.game import edits
from core.game.table import table_leaves
from core.game.tree import MAX_LEVELS
from core.game.writing import efg_text
from tests.games import HORSE, POKER, VOLUNTEERS, game, random_game, rock_paper_scissors, worth


def done(tree, node, edit, *arguments):
    return edits.edit_game(tree, node, edit, *arguments).game


def random_edit(tree, pick):
    node = pick.randrange(len(tree.nodes))
    player, name = pick.randrange(len(tree.players)), pick.choice(("", "A", 'é "x" \\', "z2"))
    choices = [
        (edits.set_mover, pick.choice((player, player, None))),
        (edits.set_mover, player),
        (edits.insert_move,),
        (edits.end_here,),
        (edits.skip_move,),
        (edits.add_action,),
        (edits.join, pick.randrange(len(tree.nodes))),
        (edits.split,),
        (edits.rename_node, name),
        (edits.rename_game, name),
        (edits.rename_player, player, name),
        (edits.add_player,),
        (edits.remove_player, player),
    ]
    if children := tree.nodes[node].children:
        at = pick.randrange(len(children))
        choices += [(edits.remove_action, at), (edits.rename_action, at, name)]
        if tree.nodes[node].chance:
            choices += [(edits.set_chance, at, Fraction(pick.randint(0, 7), 7))] * 6
    return node, *pick.choice(choices)


@pytest.mark.parametrize("seed", range(40))
def test_random_edits_keep_a_game_that_the_reader_accepts_unchanged(seed):
    pick, tree, changes = random.Random(seed), random_game(seed), 0
    for _ in range(40):
        try:
            edited = edits.edit_game(tree, *random_edit(tree, pick))
        except InputError:
            continue
        changes += edited.game != tree
        tree = edited.game
        assert game(efg_text(tree)) == tree
        assert edited.focus < len(tree.nodes)
    assert changes > 10


def test_the_horse_is_built_from_a_new_tree():
    tree = done(edits.blank_game(False), 0, edits.add_player)
    for node, edit, *arguments in (
        (2, edits.set_mover, 1),
        (3, edits.set_mover, 2),
        (1, edits.set_mover, 2),
        (5, edits.join, 1),
    ):
        tree = done(tree, node, edit, *arguments)
    assert [(n.children, n.infoset) for n in tree.nodes] == [
        (n.children, n.infoset) for n in HORSE.nodes
    ]


@pytest.mark.parametrize("seed", range(20))
def test_a_new_move_and_a_split_change_no_payoff(seed):
    tree = random_game(seed)
    before = worth(tree, tree.uniform())
    for changed in (done(tree, tree.leaves[-1], edits.set_mover, 0), done(tree, 1, edits.split)):
        assert worth(changed, changed.uniform()) == pytest.approx(before)


@pytest.mark.parametrize("seed", range(20))
def test_what_is_left_pays_what_it_paid_with_the_outcomes_on_the_way(seed):
    tree = random_game(seed)
    assert done(tree, 0, edits.end_here).leaf_payoffs == tree.leaf_payoffs[:1]
    left = done(tree, tree.nodes[0].children[-1], edits.skip_move).leaf_payoffs
    assert left == tree.leaf_payoffs[-len(left) :]


def test_chance_is_typed_from_the_top_down():
    tree = done(game(POKER), 0, edits.add_action)
    for position, typed, expected in (
        (0, "1/5", "1/5 4/5 0"),
        (1, "1/2", "1/5 1/2 3/10"),
        (2, "13/20", "1/10 1/4 13/20"),
    ):
        tree = done(tree, 0, edits.set_chance, position, Fraction(typed))
        assert " ".join(str(move.probability) for move in tree.nodes[0].chance) == expected
    with pytest.raises(InputError, match="not from 0 to 1"):
        done(tree, 0, edits.set_chance, 0, Fraction(2))


def test_joining_keeps_an_actions_name_with_its_branch():
    tree = done(HORSE, 5, edits.split)
    tree = done(done(tree, 5, edits.rename_action, 0, "R"), 5, edits.rename_action, 1, "L")
    tree = done(tree, 5, edits.join, 1)
    assert tree.leaf_payoffs[2:4] == ((4, 4, 0), (0, 0, 1))
    with pytest.raises(InputError, match="one has 3 and the other 2"):
        done(done(HORSE, 0, edits.add_action), 0, edits.join, 1)


def test_a_simultaneous_game_stays_one():
    tree = done(game(VOLUNTEERS), 1, edits.add_action)
    assert table_leaves(tree).shape == (2, 3, 2)
    assert table_leaves(done(tree, 0, edits.add_player)).shape == (2, 3, 2, 2)
    assert table_leaves(done(tree, 0, edits.remove_player, 0)).shape == (3, 2)
    assert table_leaves(edits.blank_game(True)).shape == (2, 2)
    assert table_leaves(HORSE) is table_leaves(game(POKER)) is None
    cycle = game(rock_paper_scissors())
    assert cycle.payoff_table[0][table_leaves(cycle)].tolist() == [
        [0, -1, 1],
        [1, 0, -1],
        [-1, 1, 0],
    ]


def test_leaves_are_numbered_anew():
    assert done(HORSE, 2, edits.set_mover, 0).leaf_names == ("z1", "z2", "z3", "z4", "z5", "z6")


def test_the_limit_on_levels_holds():
    lines = ['EFG 2 R "" { "" }', *['p "" 1 1 "" { "a" } 0'] * MAX_LEVELS, 't "" 0']
    with pytest.raises(InputError, match="500 levels"):
        done(game("\n".join(lines)), 0, edits.insert_move)
