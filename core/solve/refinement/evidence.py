"""What is proved about one set of equilibria. A verdict is read from this, so the order holds."""

from dataclasses import dataclass, field
from enum import IntEnum

from core.solve.components import Perfection
from core.solve.equilibria import Equilibria
from core.solve.refinement.trembles import Trembles


class Level(IntEnum):
    """Each implies those below it."""

    NASH = 0
    SUBGAME_PERFECT = 1
    SEQUENTIAL = 2
    PERFECT = 3


@dataclass(frozen=True)
class Example:
    level: Level  # that it is proved to reach
    profile: tuple[float, ...]
    trembles: Trembles | None = None  # that give its beliefs, if it is sequential


@dataclass
class Evidence:
    example: Example  # the most refined profile so far
    all_reach: Level = Level.NASH
    some_reach: Level = Level.NASH
    all_fail: set[Level] = field(default_factory=set)
    some_fail: dict[Level, str] = field(default_factory=dict)  # with words for the part that passes

    def add_example(self, example: Example) -> None:
        best = self.example
        if (example.level, bool(example.trembles)) > (best.level, bool(best.trembles)):
            self.example = example
        self.some_reach = max(self.some_reach, example.level)

    def add_all_reach(self, level: Level) -> None:
        self.all_reach = max(self.all_reach, level)
        self.some_reach = max(self.some_reach, level)

    def none_reach(self, level: Level) -> bool:
        return any(failed <= level for failed in self.all_fail)

    def not_all_reach(self, level: Level) -> bool:
        return any(failed <= level for failed in (*self.all_fail, *self.some_fail))

    def verdict(self, level: Level) -> Perfection:
        if level <= self.all_reach:
            return "yes"
        if self.none_reach(level):
            return "no"
        return "partly" if level <= self.some_reach and self.not_all_reach(level) else "undecided"

    def part(self, level: Level) -> str:
        """What a lower level asks of a point, this one asks too."""
        phrases = (self.some_fail.get(Level(lower)) for lower in range(level, 0, -1))
        return next(filter(None, phrases), "")


@dataclass(frozen=True, eq=False)
class Findings:
    found: Equilibria
    evidence: list[Evidence]  # for each of its sets
