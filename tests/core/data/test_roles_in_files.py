"""Who made which choice, and what its number means, from a lab's file to what convert prints."""

import io
import random
from dataclasses import replace

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core.commands.run import run_command
from core.data.loading import load_experiment
from core.data.mapping.mapping import Mapping, mapping_text, parse_mapping
from core.data.mapping.preview import Draft, complete
from core.errors import InputError
from core.game.library import load_game
from tests.lab_files import MARKET, otree_app, session

CHICKEN, DILEMMA = load_game("chicken"), load_game("prisoners-dilemma")
GUARD = """NFG 1 R "" { "Guard" "Visitor" } { { "Check" "Rest" } { "Sneak" "Pay" } }
5 0 0 6 3 3 4 4"""
TALK = """EFG 2 R "" { "Sender" "Receiver" }
c "" 1 "" { "up" 1/2 "down" 1/2 } 0
p "" 1 1 "up" { "up" "down" } 0
p "" 2 1 "up" { "up" "down" } 0 t "" 1 "" { 1 1 } t "" 2 "" { 0 0 }
p "" 2 2 "down" { "up" "down" } 0 t "" 1 t "" 2
p "" 1 2 "down" { "up" "down" } 0
p "" 2 1 0 t "" 2 t "" 1
p "" 2 2 0 t "" 2 t "" 1"""


@pytest.fixture
def convert(write, capsys):
    def convert(frame, *options):
        frames = frame if isinstance(frame, list) else [frame]
        files = [write(f.to_csv(index=False), f"{at}.csv") for at, f in enumerate(frames)]
        run_command("convert", list(map(str, [*files, *options])))
        out, convert.notes = capsys.readouterr()
        convert.file = write(out, "converted.csv")
        return pd.read_csv(io.StringIO(out), dtype=str)

    return convert


def pairs(roles, **columns):
    """One row for each of the two roles, which both hold the match's columns."""
    matches = pd.DataFrame(columns).rename_axis("period").reset_index()
    return matches.merge(pd.DataFrame({"subject": ["a", "b"], "role": roles}), how="cross")


def talk():
    dice = random.Random(0)
    moves = {name: dice.choices(["up", "down"], k=12) for name in ("action", "message", "state")}
    return pairs(["Sender", "Receiver"], **moves)


def reshuffled():
    frame = session(actions=2, periods=6)
    frame["Type"] = frame.Type.where(frame.Period % 3 > 0, 3 - frame.Type)
    return otree_app(frame).assign(**{"player.offer": frame.Choice - 1})


def test_a_seat_is_a_role_only_where_the_players_differ(convert, write):
    frame = reshuffled()
    for options in ("--game chicken", "--game chicken --column role=player.id_in_group", ""):
        assert "role" not in convert(frame, *options.split())
        assert load_experiment([convert.file], CHICKEN).one_role
    assert "taken for a seat" in convert.notes
    found = convert(frame, "--game", write(GUARD, "g.nfg"))
    assert list(found.role) == list(frame["player.id_in_group"].astype(str))


def test_fixed_seats_are_no_roles_in_a_symmetric_game_but_fixed_types_are(convert):
    frame = session(actions=2).eval("Choice = Choice - 1")
    assert "role" not in convert(otree_app(frame), "--game", "chicken")
    assert "role" in convert(frame, "--game", "chicken")


def test_the_proposed_role_follows_the_game_until_the_user_changes_it(write):
    market = load_game(write(MARKET, "m.nfg"))
    draft = complete(Draft((write(reshuffled().to_csv(index=False)),), market))
    assert draft.mapping.sources("role") == ("player.id_in_group",)
    draft = complete(draft.with_game(CHICKEN))
    assert (draft.mapping.sources("role"), draft.imported.experiment.one_role) == ((), True)
    back = complete(draft.with_game(market))
    assert back.mapping.sources("role") == ("player.id_in_group",)
    own = replace(draft, mapping=draft.mapping.with_sources("role", ("session.code",)))
    assert complete(own.with_game(market)).mapping.sources("role") == ("session.code",)


def test_a_remembered_mapping_does_not_split_subjects_by_seat(write):
    path, market = write(reshuffled().to_csv(index=False)), load_game(write(MARKET, "m.nfg"))
    saved = replace(complete(Draft((path,), market)).mapping, roles=(), actions=())
    draft = complete(Draft((path,), CHICKEN), [saved])
    assert draft.mapping == saved
    assert draft.imported.experiment.one_role


@pytest.mark.parametrize(
    "columns",
    ["match=period", "infoset=state", "choice:sender=message Choice:RECEIVER=action"],
)
def test_each_role_gets_its_own_move_at_its_own_set(convert, write, columns):
    frame = talk()
    options = ["period=period", *columns.split()]
    found = convert(frame, "--game", write(TALK, "g.efg"), "--column", *options)
    sends = frame.role == "Sender"
    assert list(found.choice) == list(frame.message.where(sends, frame.action))
    assert list(found.infoset) == list(frame.state.where(sends, frame.message))


def test_otrees_group_fields_go_to_the_role_whose_action_they_name(convert):
    fields = {"group.honour": [1, 0, 0, 1], "group.trust": [1, 1, 0, 1]}
    found = convert(pairs(["Truster", "Trustee"], **fields), "--game", "trust")
    assert " ".join(found.choice) == "Trust Honour Trust Abuse Refuse Abuse Trust Honour"


def test_a_whole_matchs_column_is_refused_as_everyones_choice(convert, write):
    game = write(TALK, "g.efg")
    unnamed = talk().rename(columns={"message": "x"})
    for frame, options in (
        (talk(), ["--column", "infoset=state"]),
        (talk(), ["--game", game, "--column", "choice=action", "infoset=state"]),
        (unnamed, ["--game", game]),
    ):
        with pytest.raises(InputError, match=r'"action": all who met .* "choice:Sender=COLUMN"'):
            convert(frame, *options)
    with pytest.raises(InputError, match="choice:Seller is for no row's role"):
        convert(talk(), "--column", "choice:Seller=action")


def test_players_who_always_agreed_can_say_so(convert):
    frame = pairs([1, 2], choice=["Swerve", "Dare"] * 10)
    assert len(convert(frame[:12], "--game", "chicken")) == 12
    with pytest.raises(InputError, match="all who met have the same value"):
        convert(frame, "--game", "chicken")
    assert len(convert(frame, "--column", "choice:1=choice", "choice:2=choice")) == 40


def test_a_mapping_by_role_survives_its_file():
    mapping = Mapping(columns={"choice:Player 1": ("a",), "infoset:2": ("b",)})
    assert parse_mapping(mapping_text(mapping), "m") == mapping


def one_column(title, values):
    return pairs([1, 2], x=range(len(values) // 2)).assign(**{title: values})


def first_actions(convert, game):
    choices = load_experiment([convert.file], game).groups[0].choices
    return choices[:, [0, 2], 0].ravel()


@pytest.mark.parametrize(
    ("values", "scale", "options"),
    [([1, 0, 0, 0], 1, []), ([0.1, 1, 0.35, 0], 1, []), ([100, 70, 99, 98], 100, []),
     ([1, 2, 0, 2], 100, ["--small-counts"])],
)  # fmt: skip
@pytest.mark.parametrize("counted", [["Check", "sneak"], ["Check"], ["Rest", "Sneak"], []])
def test_what_convert_prints_reads_back_without_options(
    convert, write, values, scale, options, counted
):
    game = write(GUARD, "g.nfg")
    counts = [word for name in counted for word in ("--counts", name)]
    convert(one_column("choice", values), "--game", game, *counts, *options)
    of_first = ["Check" in counted, len(counted) == 2] * 2
    wanted = [
        v / scale if first else 1 - v / scale for v, first in zip(values, of_first, strict=True)
    ]
    assert_allclose(first_actions(convert, load_game(game)), wanted)


def test_small_counts_and_files_on_different_scales_read_back_without_a_game(convert):
    assert list(convert(one_column("choice", [1, 2, 0, 30]), "--small-counts").choice) == [
        *("0.01", "0.02", "0", "0.3")
    ]
    found = convert([one_column("choice", [1, 0]), one_column("choice", [1, 80])])
    assert list(found.choice) == ["1", "0", "0.01", "0.8"]


def test_counts_that_cannot_all_hold_are_refused(convert, write):
    both = ["--game", write(GUARD, "g.nfg"), "--counts", "Check", "--counts", "Rest"]
    with pytest.raises(InputError, match="two actions of one choice"):
        convert(one_column("choice", [1, 0]), *both)
    with pytest.raises(InputError, match="--counts names one action here"):
        run_command("describe", list(map(str, both)))


@pytest.mark.parametrize(("values", "scale"), [([1, 0, 0, 0], 1), ([90, 15, 0, 60], 100)])
def test_numbers_refer_to_the_action_that_their_column_is_named_for(convert, write, values, scale):
    frame, wanted = one_column("coop", values), [value / scale for value in values]
    convert(frame, "--game", "prisoners-dilemma")
    assert_allclose(first_actions(convert, DILEMMA), wanted)
    draft = complete(Draft((write(frame.to_csv(index=False)),), DILEMMA))
    assert_allclose(draft.imported.experiment.groups[0].choices[:, [0, 2], 0].ravel(), wanted)


def test_an_import_asks_what_opening_asks(convert, write):
    game = write(GUARD, "g.nfg")
    frame = one_column("choice", [1, 0, 0, 0])
    with pytest.raises(InputError, match='player 2, "Visitor", never appears'):
        convert(frame[frame.role == 1], "--game", game)
    cased = [frame.assign(treatment=name, group=at) for at, name in enumerate(["Hl", "hL"])]
    with pytest.raises(InputError, match="differ only in letter case"):
        convert(pd.concat(cased), "--game", game)


def test_a_subject_may_give_choices_for_both_roles(convert, write):
    rows = [(1, "a", 1, 1), (1, "b", 2, 1), (1, "b", 1, 2), (1, "a", 2, 2)]
    frame = pd.DataFrame(rows, columns=["period", "subject", "role", "match"])
    assert len(convert(frame.assign(choice=[1, 0, 0, 0]), "--game", write(GUARD, "g.nfg"))) == 4


def test_chance_and_who_may_come_from_any_column(convert, write):
    frame = talk().assign(kind=["human", "bot"] * 12)
    found = convert(frame, "--game", write(TALK, "g.efg"), "--column", "chance=state", "who=kind")
    assert (list(found.chance), list(found.who)) == (list(frame.state), list(frame.kind))
    assert load_experiment([convert.file], load_game(write(TALK, "g.efg"))).leaves_out_bots
