"""What an edit of the tree keeps of the rest of a scenario."""

from dataclasses import replace

from core.game.draft import Edited
from core.game.kinds import moves_of
from core.game.symmetry import is_symmetric
from core.scenario.arrangement import Arrangement
from core.scenario.scenario import Scenario


def with_edited_game(scenario: Scenario, edited: Edited, drawn: Arrangement) -> Scenario:
    """`drawn` gives the tree's present look without the help of its labels, which may change."""
    old, new = scenario.tree, edited.game
    if new == old:
        return scenario
    made = replace(scenario.with_game(new), home_made=True, matrix=scenario.matrix)
    if [n.children for n in new.nodes] == [n.children for n in old.nodes]:
        made = replace(made, arrangement=drawn)
    else:
        folded = (edited.places.get(node) for node in drawn.folded)
        kept = sorted(node for node in folded if node is not None and new.nodes[node].children)
        made = replace(made, arrangement=Arrangement(folded=tuple(kept)))
    if (new.rows, new.row_player) == (old.rows, old.row_player):
        people = replace(scenario.population, others=scenario.population.others_in(new))
        made = replace(made, population=people, interventions=scenario.interventions)
        made = replace(made, show_of_hands=scenario.show_of_hands)
    if scenario.counts in new.countable_actions:
        made = replace(made, counts=scenario.counts)
    data = scenario.experiment
    same_words = (new.players, new.infosets) == (old.players, old.infosets)
    if data and data.games and moves_of(new) != moves_of(old):
        return made  # the other treatments' games have the old moves
    if data and same_words and not (data.one_role and not is_symmetric(new)):
        data = data.with_game_of(scenario.selection.treatment, new)
        made = replace(made, experiment=data, selection=scenario.selection)
    return made
