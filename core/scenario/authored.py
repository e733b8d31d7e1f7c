"""What a person made, as against what they only set: games, layouts, lessons and play."""

from core.game.library import library_names, load_game
from core.scenario.lesson import Work
from core.scenario.scenario import Scenario


def _parts(scenario: Scenario) -> list[object]:
    parts: list[object] = [*scenario.treatment_games] or [scenario.game]
    if scenario.typed:
        parts.append(scenario.typed)
    if scenario.arrangement.places:
        parts.append(scenario.arrangement.places)
    if scenario.play.session and scenario.play.session.choices:
        parts.append(scenario.play.session)
    if scenario.show_of_hands:
        parts.append(scenario.show_of_hands)
    if any(one.typed for one in scenario.hand.run):
        parts.append(scenario.hand.run)
    return parts


def _missing(scenario: Scenario, work: Work) -> list[object]:
    scenes = work.lesson.scenes if work.lesson else ()
    held = [
        part for each in (work.scenario, *(s.scenario for s in scenes)) for part in _parts(each)
    ]
    return [part for part in _parts(scenario) if part not in held]


def adds_authored(work: Work, before: Work) -> bool:
    """Whether `work` holds something authored that `before` does not."""
    return work.lesson not in (None, before.lesson) or bool(_missing(work.scenario, before))


def drops_authored(scenario: Scenario, after: Work) -> bool:
    """Whether something of the scenario is neither in `after` nor in the library."""
    missing = _missing(scenario, after)
    if missing == [scenario.game]:
        return scenario.game not in map(load_game, library_names())
    return bool(missing)


def separates_play_from_game(before: Scenario, after: Scenario) -> bool:
    """A session can be shown only with the game that it was played in, and does not hold it.

    A show of hands is dropped with its game, and the treatments' games with their data.
    """
    if (
        before.treatment_games
        and dict(before.treatment_games).keys() != dict(after.treatment_games).keys()
    ):
        return True
    if before.show_of_hands and not after.show_of_hands and before.game != after.game:
        return True
    session = before.play.session
    if session is None or not session.choices or before.game is after.game:
        return False
    fits = [session.is_of(game) for game in (before.game, after.game)]
    return fits == [True, False]
