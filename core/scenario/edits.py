"""Telling an edit from a look around, and naming it for the Edit menu."""

from dataclasses import fields, replace

from core.scenario.lesson import Lesson, Scene, Work
from core.scenario.scenario import Scenario

_TYPED_IN_SCENE = {
    "title": "the scene's title",
    "caption": "the caption",
    "answer": "the answer",
    "notes": "the notes",
}
TYPED = ("the lesson's title", *_TYPED_IN_SCENE.values())
# In the order in which they name an edit that changes several.
_NAMES = {
    "game": "the game",
    "typed": "the game",
    "arrangement": "the tree's layout",
    "matrix": "the table's look",
    "counts": "the counted action",
    "show_of_hands": "the show of hands",
    "experiment": "the data",
    "rule": "the rule",
    "beside": "the rules",
    "settings": "the parameter",
    "population": "the start or the subjects",
    "periods": "the periods",
    "seed": "the seed",
    "runs": "the runs",
    "interventions": "the intervention",
    "pinned": "the pinned runs",
    "selection": "the part of the data",
    "scoring": "the scoring",
    "play": "the played session",
    "classroom": "the class's set-up",
}


def substance(work: Work) -> tuple[Lesson | None, Scenario | None]:
    """What could be lost: all but the open view, and a scenario that is just a scene's."""
    scenario = replace(work.scenario, view="paths")
    if work.lesson and work.lesson.scenes:
        shown = replace(work.lesson.scenes[work.scene].scenario, view="paths")
        return work.lesson, None if scenario == shown else scenario
    return work.lesson, scenario


def edit_name(before: Work, after: Work) -> str:
    if before.lesson != after.lesson:
        return _lesson_edit_name(before, after)
    if before.scene != after.scene:
        return "leaving the changed scene"
    changed = _changed(before.scenario, after.scenario)
    games = before.scenario.treatment_games, after.scenario.treatment_games
    if all(games) and "experiment" not in changed and "selection" in changed:
        return _NAMES["selection"]  # the game has only followed it
    if games[0] != games[1] and changed == ("experiment",):
        return "the treatments' games"
    return next((name for field, name in _NAMES.items() if field in changed), "the setting")


def _lesson_edit_name(before: Work, after: Work) -> str:
    old, new, at = before.lesson, after.lesson, after.scene
    if old is None or new is None:
        return "closing the lesson" if old else "the new lesson"
    if len(old.scenes) != len(new.scenes):
        return "the new scene" if len(old.scenes) < len(new.scenes) else "removing the scene"
    if old.scenes == new.scenes:
        return TYPED[0]
    if before.scene != at:
        return "moving the scene"
    changed = _changed(old.scenes[at], new.scenes[at])
    return _TYPED_IN_SCENE.get(" ".join(changed), "the scene")


def _changed(old: Scenario | Scene, new: Scenario | Scene) -> tuple[str, ...]:
    return tuple(f.name for f in fields(old) if (getattr(old, f.name),) != (getattr(new, f.name),))
