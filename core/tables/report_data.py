"""What a report says before its results: the data's origin, the design, and the method."""

from collections.abc import Iterable, Sequence

import numpy as np

from core.analysis.resampling import FEWEST_GROUPS
from core.data.experiment import Experiment, Group
from core.data.mapping.mapping import parse_mapping, parts_of
from core.data.payoff_check import current_notes
from core.errors import listed, quoted
from core.game.action_sets import ActionSets
from core.game.formula.game import NumberGame
from core.game.kinds import AnyGame
from core.game.table import table_leaves
from core.game.tree import Game
from core.rules.registry import PAPER_RULES, RULES, parameters_of, rules_for
from core.scenario.scenario import Scenario
from core.tables.table import Row, Table
from core.teaching.play.number_words import grid_text
from core.version import VERSION

MOST_OUTCOMES = 36  # of a game that is drawn


def game_sentences(game: AnyGame) -> tuple[str, ...]:
    title = f"{game.title.rstrip('.')}. " if game.title else ""
    if not isinstance(game, NumberGame):
        return f"{title}Players: {', '.join(game.player_names)}.", *_cells_of_outcomes(game)
    return (f"{title}Each of {game.player_count} players picks {grid_text(game)}.",)


def _cells_of_outcomes(game: Game) -> list[str]:
    """A tree shows the names of its outcomes, and a payoff table does not."""
    if len(game.leaves) > MOST_OUTCOMES or table_leaves(game) is None:
        return []
    cells = (
        f"{name} is ({', '.join(game.row_names[row] for row in sorted(game.rows_to(leaf)))})"
        for name, leaf in zip(game.leaf_names, game.leaves, strict=True)
    )
    return [f"Outcomes: {'; '.join(cells)}."]


def formula(game: AnyGame) -> str:
    if not isinstance(game, NumberGame):
        return ""
    values = ", ".join(f"{name} = {value:.10g}" for name, value in game.parameters)
    return f"payoff = {game.payoff}" + (f"\nwhere {values}" if values else "")


def mapping_table(data: Experiment) -> Table | None:
    """None for a file in the data format."""
    if not data.tables:
        return None
    first, notes = data.tables[0], []
    taken = {field: title for field, title in first.titles.items() if title}
    if first.origin.mapping:
        mapping = parse_mapping(first.origin.mapping, first.name)
        sources = ((field, " + ".join(mapping.sources(field))) for field in mapping.fields)
        taken = {_field_in_words(field): titles for field, titles in sources if titles}
        notes += [f"From the table {quoted(mapping.table)}."] if mapping.table else []
        for what, meanings in (("Roles", mapping.roles), ("Choices", mapping.actions)):
            said = [
                f"{each.value} is {each.means or 'no choice'}{each.role and f' for {each.role}'}"
                for each in meanings
            ]
            notes += [f"{what}: {'; '.join(said)}."] if said else []
    elif all(field == title.lower() for field, title in taken.items()):
        return None
    return Table("Mapping", ("Field", "Column in the file"), tuple(taken.items()), tuple(notes))


def _field_in_words(field: str) -> str:
    kind, player, infoset = parts_of(field)
    whose = f" of {'player ' if player.isdigit() else ''}{player}" if player else ""
    return kind + whose + (f" at information set {infoset}" if infoset else "")


def rows_table(data: Experiment) -> Table | None:
    """Of imported files."""
    origins = {name: origin for name, origin in data.origins.items() if origin.mapping}
    rows = tuple((name, *why) for name, origin in origins.items() for why in origin.left_out)
    if not origins:
        return None
    notes = () if rows else ("No row was left out.",)
    return Table("Rows left out", ("File", "Which rows", "Rows"), rows, notes)


def design_table(data: Experiment) -> Table:
    """Its notes say how the files were read."""
    rows: list[Row] = []
    for treatment in data.treatments:
        groups = data.select(treatment)
        periods = _span(group.periods for group in groups)
        matched = sum(g.seats is not None and not g.everyone and g.hands is None for g in groups)
        subjects = np.nan if _are_hands(groups) else sum(_people(data.game, g) for g in groups)
        length = int(periods) if periods.isdigit() else periods
        rows.append((treatment, len(groups), matched, subjects, length))
    columns = ("Treatment", "Groups", "With matches", "Subjects", "Periods")
    return Table("Design", columns, tuple(rows), current_notes(data), synthetic=data.synthetic)


def method(scenario: Scenario, is_ranked: bool) -> list[str]:
    """Paragraphs. What differs between treatments is in the notes of their tables."""
    data = scenario.experiment
    assert data is not None
    groups = data.select(None)
    paragraphs = [_scope(scenario, data, groups), _units(data)]
    if any(group.seats is not None for group in groups):
        titles = listed([RULES[name].title.lower() for name in PAPER_RULES])
        paragraphs.append(
            f"A replay lets a rule play as many periods as a group did, without seeing its later "
            f"choices. The rules are {titles}, with the parameters under Settings. The MSD is the "
            "mean squared deviation of a replay from observed play, with shares in percent."
        )
    if is_ranked:
        paragraphs.append(
            "A ranking fits each model by maximum likelihood to part of the data, and scores its "
            "predictions of the rest by their mean log loss: lower is better. It scores nobody's "
            "first choice. Estimates are then fitted to all of a treatment's data."
        )
    return paragraphs


def _scope(scenario: Scenario, data: Experiment, groups: Sequence[Group]) -> str:
    if _are_hands(groups):
        choices = "The data are counts of hands"
    elif has_mixtures(groups):
        choices = "A choice gives the actions' frequencies"
    else:
        choices = f"A choice is one {'number' if isinstance(data.game, NumberGame) else 'action'}"
    periods = _span(group.periods for group in groups)
    length = "one period" if periods == "1" else f"{periods} periods"
    whose = "The group has" if len(groups) == 1 else "Each group has"
    text = f"{choices}. {whose} {length}."
    if data.one_role and not _are_hands(groups):
        text += " Subjects have no roles, so all are pooled."
    if data.leaves_out_bots:
        text += " Choices of bots and default moves are not scored, and only people are subjects."
    if level := scenario.selection.level:
        text += f" The window's filter ({': '.join(level)}) applies only where a table names it."
    return text


def _units(data: Experiment) -> str:
    counts = [len(data.select(treatment)) for treatment in data.treatments]
    if max(counts) == 1:
        each = " in each treatment" if counts[1:] else ""
        return f"There is one group{each}, so nothing is tested across groups."
    text = "Groups are taken to be independent, and are the unit of standard errors and tests."
    if max(counts) < FEWEST_GROUPS:
        return f"{text} An interval over groups needs {FEWEST_GROUPS} of them in a treatment."
    return (
        f"{text} Where a treatment has {FEWEST_GROUPS} groups or more, 95% intervals come from "
        "resamples of whole groups."
    )


def settings_table(scenario: Scenario) -> Table:
    game = scenario.game
    general = [("Version", f"Selten Lab {VERSION}"), ("Seed", str(scenario.seed))]
    if not isinstance(game, NumberGame) and any(len(rows) == 2 for rows in game.rows):
        general.append(("Counted action", scenario.counts or "the second"))
    replayed = parameters_of(PAPER_RULES)
    held = {n: p for n, p in parameters_of(list(rules_for(game))).items() if not p.fitted}
    own = [(p.title, p.show(scenario.setting(p))) for p in (replayed | held).values()]
    titles = listed([quoted(p.title) for p in held.values()], most=len(held))
    note = f"A fit holds {titles} as they are here, and estimates the other parameters."
    rows, breaks = (*general, *own), frozenset({len(general)})
    return Table("Settings", ("Setting", "Value"), rows, (note,), breaks=breaks)


def _people(game: ActionSets, group: Group) -> int:
    """Those with a choice that counts."""
    scored = group.counted.any(axis=0)
    return len(set(group.people[list(game.row_player)][scored].tolist()))


def has_mixtures(groups: Sequence[Group]) -> bool:
    return any((group.choices[group.counted] % 1 > 0).any() for group in groups)


def _are_hands(groups: Sequence[Group]) -> bool:
    return any(group.hands is not None for group in groups)


def _span(numbers: Iterable[int]) -> str:
    low, *_, high = sorted(2 * list(numbers))
    return str(low) if low == high else f"{low} to {high}"
