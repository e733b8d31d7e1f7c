"""A made-up experiment whose two treatments differ in one payoff."""

import csv
from types import SimpleNamespace

import numpy as np
import pytest

from main import main

FINES = {"small": 5, "large": 50}


@pytest.fixture
def run(capsys):
    def run(*arguments):
        code = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert (code == 0) == bool(out)
        return SimpleNamespace(rows=list(csv.DictReader(out.splitlines())), out=out, err=err)

    return run


def dilemma_rows(paid, title="Profit", periods=6, treatments=("A",)):
    """Two groups of two pairs. `paid(treatment, period, payoff)` gets the library's payoff."""
    random = np.random.default_rng(1)
    lines = [f"treatment,group,period,subject,match,choice,{title}"]
    for name in treatments:
        for group, period, match in np.ndindex(2, periods, 2):
            defects = random.integers(2, size=2)
            for seat in (0, 1):
                cell = paid(name, period, ((3, 0), (5, 1))[defects[seat]][defects[1 - seat]])
                who = f"{name},{group + 1},{period + 1},{2 * match + seat + 1},{match + 1}"
                lines.append(f"{who},{('Cooperate', 'Defect')[defects[seat]]},{cell}")
    return "\n".join(lines) + "\n"


def other_dilemma(treatment, period, payoff):
    return {3: 48 if treatment == "high" else 32, 0: 12, 5: 50, 1: 25}[payoff]


def guard_game(fine):
    return (
        'NFG 1 R "Guard" { "Guard" "Visitor" }\n{ { "Check" "Rest" } { "Sneak" "Pay" } }\n""\n'
        f"{fine} 0\n0 6\n3 3\n4 4\n"
    )


def guard_rows(treatments, groups=2, periods=8, paid=False):
    lines = ["treatment,group,period,subject,role,choice" + ",payoff" * paid]
    for name in treatments:
        random = np.random.default_rng(FINES[name])
        payoffs = [[(FINES[name], 0), (3, 3)], [(0, 6), (4, 4)]]
        for group, period in np.ndindex(groups, periods):
            guard, visitor = (random.random(2) < (0.3, 0.7)).astype(int)
            for role, action in enumerate((("Check", "Rest")[guard], ("Sneak", "Pay")[visitor])):
                row = f"{name},{group + 1},{period + 1},{'ab'[role]},{role + 1},{action}"
                lines.append(row + f",{payoffs[guard][visitor][role]}" * paid)
    return "\n".join(lines) + "\n"
