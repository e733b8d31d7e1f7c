"""A lesson: a list of scenes, each a state of the window with a caption."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from msgspec import Meta

from core.files import RESOURCES
from core.scenario.scenario import Scenario
from core.simulate.engine import Period

Stage = Literal["both", "tree", "view", "text"]
MAX_SCENES = 200
SUFFIX = ".json"  # of a saved work


@dataclass(frozen=True)
class Scene:
    scenario: Scenario
    title: str = ""
    caption: str = ""
    cursor: Period = 1  # the period, or the level, counted from 1
    stage: Stage = "both"  # what the presenter shows
    reveal: bool = False  # the tree appears move by move
    answer: str = ""  # held back until the next Page Down
    answer_stage: Stage | None = None  # from then on; None keeps the stage
    notes: str = ""  # for the speaker alone
    plain: bool = False  # the caption has no marks, as in format 1

    @property
    def has_answer(self) -> bool:
        return bool(self.answer.strip()) or self.answer_stage not in (None, self.stage)

    def stage_when(self, answered: bool) -> Stage:
        return self.answer_stage if answered and self.answer_stage else self.stage


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    scenes: Annotated[tuple[Scene, ...], Meta(max_length=MAX_SCENES)] = ()

    def with_scene(self, at: int, scene: Scene) -> Self:
        return replace(self, scenes=(*self.scenes[:at], scene, *self.scenes[at:]))

    def without(self, at: int) -> Self:
        return replace(self, scenes=self.scenes[:at] + self.scenes[at + 1 :])

    def moved(self, at: int, to: int) -> Self:
        return self.without(at).with_scene(to, self.scenes[at])

    def edited(self, at: int, **changes: Any) -> Self:
        return self.without(at).with_scene(at, replace(self.scenes[at], **changes))


@dataclass(frozen=True)
class Work:
    """All that is undone, and all that is saved."""

    scenario: Scenario
    lesson: Lesson | None = None
    scene: int = 0  # the one that was shown last
    cursor: Period = field(default=1, compare=False)  # where the playback stood when it was saved


def shipped_lessons() -> list[tuple[str, Path]]:
    return [
        (json.loads(path.read_bytes())["lesson"]["title"], path)
        for path in sorted((RESOURCES / "lessons").glob("*.json"))
    ]
