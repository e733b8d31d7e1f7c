import pytest

from core import api
from core.commands.run import run_command
from core.errors import InputError
from core.game.library import load_game
from core.scenario.opening import GameEncodingWanted, open_files
from core.scenario.scenario import Scenario

GAME = """EFG 2 R "Tür" { "Jürgen" "Zoë" }
p "" 1 1 "" { "Öffnen" "Schließen" } 0
p "" 2 1 "" { "Früh" "Spät" } 0
t "" 1 "" { 2, 1 }
t "" 2 "" { 0, 0 }
p "" 2 1 0
t "" 3 "" { 0, 0 }
t "" 4 "" { 1, 2 }
"""
DATA = "group,period,subject,role,choice\n" + "".join(
    f"Köln,{period},a,Jürgen,Öffnen\nKöln,{period},b,Zoë,Spät\n" for period in (1, 2)
)


@pytest.mark.parametrize(
    "command",
    [
        "describe",
        "simulate --rule mixed --periods 2",
        "equilibria",
        "qre --lambda 1",
        "levels",
        "basins --rule impulse-response --step 0.25",
        "generate --rule mixed --groups 1 --periods 2",
        "compare DATA",
        "analyse DATA --table outcomes",
        "convert DATA",
    ],
)
def test_every_command_reads_a_game_in_the_named_encoding(command, write, capsys):
    def printed(game, data, *options):
        name, *words = command.replace("DATA", str(write(DATA, encoding=data))).split()
        run_command(name, [*words, "--game", str(write(GAME, "g.efg", game)), *options])
        return capsys.readouterr().out

    clean = printed("utf-8", "utf-8")
    assert printed("cp1252", "cp1252", "--encoding", "cp1252") == clean
    assert printed("cp1252", "utf-8", "--game-encoding", "cp1252") == clean
    assert printed("utf-8", "cp1252", "--encoding", "cp1252", "--game-encoding", "utf-8") == clean
    with pytest.raises(InputError, match=r"g\.efg, line 1: this is not UTF-8.*--encoding"):
        printed("cp1252", "utf-8")


def test_the_functions_take_the_encoding(write):
    game = write(GAME, "g.efg", "cp1252")
    assert list(api.describe(game=game, encoding="cp1252").name) == ["Jürgen", "Zoë"]
    assert "Spät" in set(api.simulate("mixed", game=game, periods=1, encoding="cp1252").action)
    assert set(api.compare(write(DATA), game=game, game_encoding="cp1252").group) == {"Köln"}


def test_a_library_game_has_its_own_encoding():
    assert load_game("horse", "utf-16") == load_game("horse")


def test_a_decoding_error_names_the_option_and_the_picker(write):
    with pytest.raises(InputError, match=r'data\.csv, line 2: .*--encoding.*"Encoding"'):
        api.compare(write(DATA, encoding="cp1252"), game=write(GAME, "g.efg"))


def test_the_files_open_again_once_the_games_encoding_is_chosen(write):
    scenario = Scenario.of(load_game())
    with pytest.raises(GameEncodingWanted) as wanted:
        open_files(scenario, [write(DATA), write(GAME, "g.efg", "cp1252")])
    opened = wanted.value.again(scenario, game_encoding="cp1252")
    assert (opened.game.title, opened.experiment.groups[0].label) == ("Tür", "Köln")
