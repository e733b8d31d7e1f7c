"""What each command computes, as rows. The command line and the Python functions share it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast, get_args

from core.analysis.msd import Initial, OverBlocks, Scoring, Unit
from core.analysis.replay import replay
from core.analysis.starts import start_note
from core.arrays import Floats
from core.data.experiment import ANYONE, HUMAN
from core.data.loading import load_experiment
from core.errors import InputError, listed, quoted
from core.files import DEFAULT_ENCODING
from core.game.library import load_game
from core.game.numbers import find_counted, parse_number, profile_from
from core.game.tree import Game
from core.game.values import evaluator
from core.jobs import checkpoint, stage, tracked
from core.rules.registry import make_rules
from core.simulate.engine import MAX_PERIODS, MAX_RUNS
from core.simulate.paths import engine_for
from core.simulate.population import MAX_SUBJECTS, MatchingName, Population
from core.simulate.randomness import MAX_SEED

Row = tuple[str | int | float, ...]
Start = Sequence[float | str] | None


@dataclass(frozen=True)
class Rows:
    columns: tuple[str, ...]
    rows: Iterable[Row]  # may be computed as they are read; all checks come before
    notes: tuple[str, ...] = ()


def describe(
    *, game: str | Path, start: Start, counts: str | None, game_encoding: str = DEFAULT_ENCODING
) -> Rows:
    tree = load_game(game, game_encoding)
    payoffs = evaluator(tree).payoffs(_profile(tree, start, counts)[:, None])[:, 0].tolist()
    rows = [
        (player + 1, name, len(tree.player_infosets[player]), payoffs[player])
        for player, name in enumerate(tree.player_names)
    ]
    return Rows(("player", "name", "infosets", "payoff"), rows)


def simulate(
    rule: str,
    *,
    game: str | Path,
    start: Start,
    counts: str | None,
    periods: int,
    seed: int,
    settings: Mapping[str, object],
    subjects: int,
    matching: str,
    spread: float,
    runs: int,
    game_encoding: str = DEFAULT_ENCODING,
) -> Rows:
    check_range("periods", periods, 1, MAX_PERIODS)
    check_range("seed", seed, 0, MAX_SEED)
    check_range("subjects", subjects, 1, MAX_SUBJECTS)
    check_range("spread", spread, 0, 1)
    check_range("runs", runs, 1, MAX_RUNS)
    check_word("matching", matching, get_args(MatchingName))
    tree = load_game(game, game_encoding)
    population = Population(
        tuple(_profile(tree, start, counts)),
        "spread",
        spread=spread,
        subjects=subjects,
        matching=cast(MatchingName, matching),
    )
    engine = engine_for(tree, make_rules([rule], settings)[0], population, seed, runs)
    keys = action_keys(tree)

    def rows() -> Iterator[Row]:
        for stretch in engine.run(periods):
            means = stretch.play.mean(axis=(2, 3)).tolist()
            for period, profile in zip(stretch.periods, means, strict=True):
                yield from ((period + 1, *key, p) for key, p in zip(keys, profile, strict=True))
            checkpoint(stretch.after.period / periods)

    return Rows(("period", "player", "infoset", "action", "probability"), rows())


def compare(
    data: Sequence[Path],
    *,
    game: str | Path,
    counts: str | None,
    rules: Sequence[str],
    scoring: Scoring,
    seed: int,
    settings: Mapping[str, object],
    encoding: str,
    who: str,
    game_encoding: str = DEFAULT_ENCODING,
) -> Rows:
    check_range("block", scoring.block, 1, MAX_PERIODS)
    check_range("runs", scoring.runs, 1, MAX_RUNS)
    check_range("seed", seed, 0, MAX_SEED)
    if scoring.initial is not None:
        check_word("initial", scoring.initial, get_args(Initial))
    check_word("who", who, (HUMAN, ANYONE))
    check_word("per", scoring.per, get_args(Unit))
    check_word("over-blocks", scoring.over_blocks, get_args(OverBlocks))
    if not data or not rules:
        raise InputError("A comparison needs at least one data file and one rule.")
    tree, learners = load_game(game, game_encoding), make_rules(rules, settings)
    with stage(0.0, 0.2):
        experiment = load_experiment(data, tree, find_counted(tree, counts), encoding).scoring(who)
    groups = experiment.select(None)
    for group in groups:
        if group.seats is None:
            raise InputError(f"{group.why_no_replay} It cannot be replayed.")
    with stage(0.2, 1.0):
        fits = [replay(experiment, groups, one, scoring, seed) for one in tracked(learners)]
    notes = [*experiment.notes, f"{scoring.label}."]
    if experiment.synthetic:
        notes.append("The data is synthetic.")
    starts = {t: start_note(experiment, t, scoring.initial) for t in experiment.treatments}
    alike = len(set(starts.values())) == 1
    notes += dict.fromkeys(note if alike else f"{quoted(t)}: {note}" for t, note in starts.items())
    rows = [
        (group.treatment, group.label, learner.name, fit[group].msd)
        for group in groups
        for learner, fit in zip(learners, fits, strict=True)
    ]
    return Rows(("treatment", "group", "rule", "msd"), rows, tuple(notes))


def action_keys(game: Game) -> list[tuple[int, int, str]]:
    """The columns player, infoset and action, for each row of a profile."""
    return [(s.player + 1, s.number, name) for s in game.infosets for name in s.names]


def load_checked(game: str | Path, counts: str | None, game_encoding: str) -> Game:
    """For a command that lists every action. A wrong name to count is still a mistake."""
    tree = load_game(game, game_encoding)
    find_counted(tree, counts)
    return tree


def _profile(game: Game, start: Start, counts: str | None) -> Floats:
    counted = find_counted(game, counts)
    if start is None:
        return game.uniform()
    return profile_from(game, [parse_number(str(number), "start") for number in start], counted)


def check_range(name: str, value: float, low: int, high: int) -> None:
    if not low <= value <= high:
        raise InputError(f"{name}: {value} is outside its range, {low} to {high:,}.")


def check_word(name: str, word: str, words: tuple[str, ...]) -> None:
    if word not in words:
        raise InputError(f"{name}: {quoted(word)} is not {listed(list(words), 'or')}.")
