"""The command `qre`."""

import argparse
from pathlib import Path
from typing import cast, get_args

from core.commands.options import game_encoding
from core.commands.tables import (
    Rows,
    action_keys,
    check_word,
    load_checked,
)
from core.files import DEFAULT_ENCODING
from core.solve.qre import Form, parse_lambda, trace_branch


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--form",
        choices=get_args(Form),
        default="strategic",
        help="logit on ex-ante or on conditional values (default: %(default)s)",
    )
    parser.add_argument(
        "--lambda",
        dest="lam",
        metavar="X",
        help="only the point at this lambda, or the limit at inf (default: the whole branch)",
    )


def run(options: argparse.Namespace) -> Rows:
    return qre_rows(
        game=options.game,
        game_encoding=game_encoding(options),
        counts=options.counts,
        form=options.form,
        lam=options.lam,
    )


def qre_rows(
    *,
    game: str | Path,
    counts: str | None = None,
    form: str = "strategic",
    lam: float | str | None = None,
    game_encoding: str = DEFAULT_ENCODING,
) -> Rows:
    check_word("form", form, get_args(Form))
    wanted = None if lam is None else parse_lambda(str(lam))
    tree = load_checked(game, counts, game_encoding)
    branch = trace_branch(tree, cast(Form, form))
    notes = []
    if wanted is None:
        points = list(zip(branch.lambdas.tolist(), branch.profiles.T, strict=True))
        if branch.folds:
            notes.append("The branch folds, so lambda falls along a part of it.")
        notes.append(branch.ended)
    else:
        points = [(wanted, branch.at(wanted))]
        if (count := len(branch.crossings(wanted))) > 1:
            notes.append(f"The branch passes this lambda {count} times. This is the first.")
        if wanted > branch.lambdas.max():
            notes.append(f"This is the limit. {branch.ended}")
    keys = action_keys(tree)
    rows = (
        (at, *key, p)
        for at, profile in points
        for key, p in zip(keys, profile.tolist(), strict=True)
    )
    return Rows(("lambda", "player", "infoset", "action", "probability"), rows, tuple(notes))
