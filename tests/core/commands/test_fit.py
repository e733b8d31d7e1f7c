"""The commands `levels` and `fit`."""

import csv
from itertools import product

import numpy as np
import pytest

from main import main
from tests.games import HORSE_R_FIRST, simultaneous_text


@pytest.fixture
def run(capsys):
    def run(*arguments, code=0):
        assert main(list(map(str, arguments))) == code
        out, err = capsys.readouterr()
        return list(csv.DictReader(out.splitlines())), err

    return run


def horse_logit(lam):
    p1 = p2 = p3 = 0.5
    for _ in range(500):
        gains = np.array([p2 + p3 - 4 * p2 * p3, p1 * (1 - 4 * p3), 2 - 3 * p1 + p1 * p2])
        p1, p2, p3 = (np.array([p1, p2, p3]) + 1 / (1 + np.exp(-lam * gains))) / 2
    return p1, p2, p3


def data(choice, groups=1, periods=1):
    cells = product(range(groups), range(1, periods + 1), range(3))
    rows = [f"A,{group},{t},{role},{role + 1},{choice(t, role)}" for group, t, role in cells]
    return "\n".join(["treatment,group,period,subject,role,choice", *rows])


def test_levels(run):
    rows, notes = run("levels")
    assert list(rows[0]) == ["level", "player", "infoset", "action", "probability"]
    assert len(rows) == 13 * 6
    assert [float(row["probability"]) for row in rows[37:42:2]] == [0, 0, 0.5]
    assert "from level 2 they repeat in a cycle of 5" in notes
    assert len(run("levels", "--max", 0)[0]) == 6
    assert "outside its range" in run("levels", "--max", -1, code=2)[1]


def test_a_known_lambda_is_recovered_from_drawn_choices(run, write):
    right, random = horse_logit(1.22), np.random.default_rng(5)
    path = write(data(lambda t, role: "LR"[int(random.random() < right[role])], 18, 200))
    (row, likelihood, choices), _ = run("fit", path, "--model", "qre")
    assert (choices["parameter"], choices["estimate"]) == ("choices", "10800")
    assert -10800 * np.log(2) < float(likelihood["estimate"]) < 0
    assert list(row) == ["treatment", "model", "parameter", "estimate", "low", "high"]
    assert float(row["estimate"]) == pytest.approx(1.22, abs=0.1)
    assert 1 < float(row["low"]) < 1.22 < float(row["high"]) < 1.45
    assert run("fit", "--model", "qre", path, "--seed", 0)[0][0] == row
    assert run("fit", path, "--model", "qre", "--seed", 1)[0][0]["low"] != row["low"]


def test_exact_frequencies_give_each_periods_lambda_exactly(run, write):
    path = write(data(lambda t, role: horse_logit(0.4 * t)[role], periods=2))
    for periods, lam in (("first", 0.4), ("2-9", 0.8)):
        (row, *_), notes = run("fit", path, "--model", "qre", "--periods", periods)
        assert float(row["estimate"]) == pytest.approx(lam, abs=1e-8)
        assert row["low"] == row["high"] == ""
        assert "An interval needs" in notes


def test_the_agent_form(run, write):
    path = write(data(lambda t, role: (0.611204, 0.160803, 0.588579)[role]))
    (row, *_), _ = run("fit", path, "--model", "qre", "--form", "agent")
    assert float(row["estimate"]) == pytest.approx(1.22, abs=1e-4)


def test_both_models_at_once(run, write):
    path = write(data(lambda t, role: (0.5, 0.325, 0.675)[role]))
    rows, _ = run("fit", path, "--model", "levels", "--model", "qre")
    assert [row["parameter"] for row in rows] == [
        *(f"level-{k}" for k in range(4)),
        "lambda",
        "log-likelihood",
        "choices",
    ]
    assert [float(row["estimate"]) for row in rows[:4]] == pytest.approx([0.65, 0.35, 0, 0])


def test_data_without_roles(run, write):
    # "a" always pays 1 more, so three in four is lambda = log 3, or half of level 1.
    tree = write(simultaneous_text("ab", lambda own: [int(c == "a") for c in own]), "g.efg")
    path = write("period,subject,choice\n1,1,a\n1,2,a\n2,1,a\n2,2,b")
    rows, notes = run("fit", path, "--game", tree, "--model", "qre", "levels")
    assert [float(row["estimate"]) for row in rows] == pytest.approx(
        [np.log(3), np.log(0.75**3 / 4), 4, 0.5, 0.5, 0, 0]
    )
    assert "not identified" in notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--model qre --method msd --form agent", "by likelihood only"),
        ("--model ewa --set phi=0.5", "You can set experience"),
        ("--model levels --form agent", "only to the model qre"),
        ("--model ewa --method msd --anchor fitted", "a replay has none"),
        ("--model nash", '"nash" is not impulse-response'),
        ("--model qre --periods late", '"late" is not'),
        ("--model qre --periods 5-9", "no choices in periods 5–9"),
        ("--model qre --seed -1", "outside its range"),
        ("", "--model"),
    ],
)
def test_refusals(run, write, options, message):
    rows, error = run("fit", write(data(lambda t, role: 0.5)), *options.split(), code=2)
    assert not rows
    assert message in error


def test_intervals_do_not_depend_on_the_order_of_groups_actions_or_arguments(run, write, tmp_path):
    random = np.random.default_rng(1)
    header, *rows = data(lambda t, role: random.integers(30, 70) + 15 * role, 8, 3).splitlines()
    plain = run("fit", "--model", "qre", "levels", write("\n".join([header, *rows])))[0]
    (other := tmp_path / "other.efg").write_text(HORSE_R_FIRST)
    path = write("\n".join([header, *rows[::-1]]))
    turned = run(
        "fit", "--model", "qre", path, "--model", "levels", "--game", other, "--counts", "R"
    )[0]
    assert len(plain) == 7
    for one, same in zip(plain, turned, strict=True):
        for column in ("estimate", "low", "high"):
            assert float(same[column] or 0) == pytest.approx(float(one[column] or 0), abs=1e-9)


@pytest.mark.parametrize("command", ["equilibria", "qre", "levels", "basins --rule mixed"])
def test_a_wrong_action_to_count_is_refused(run, command):
    assert '"Q"' in run(*command.split(), "--counts", "Q", code=2)[1]
