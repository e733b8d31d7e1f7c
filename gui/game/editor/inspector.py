"""The controls for the picked node, and for the game as a whole."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QVBoxLayout, QWidget

from core.errors import InputError
from core.game import edits
from core.game.tree import Game
from core.game.typed import payoffs_text, typed_number
from core.game.words import route_text
from core.scenario.arrangement import Arrangement
from gui.game.editor.fields import Field, NameList
from gui.widgets.controls import Choice, ShortLabel, button, label
from gui.widgets.layouts import USUAL, fill, row

_END, _CHANCE, _ALONE = "end", "chance", -1
_MOST_SETS, _MOVES_NAMED = 200, 4
_LONGEST_PAYOFFS = 2**20  # a field cuts a longer text short, and so would change a number


class Inspector(QWidget):
    payoffs_typed = Signal(int, str)  # a leaf, and all of its payoffs
    fold_wanted = Signal()
    tidy_wanted = Signal()
    refused = Signal(object)

    def __init__(self, edit: Callable[..., None]) -> None:
        """`edit` takes one of `core.game.edits` and its arguments, for the picked node."""
        super().__init__()
        self.setObjectName("parameters")
        self._edit, self._leaf = edit, 0
        self.heading = ShortLabel("heading")
        self.mover = Choice("Who moves", "A player, chance, or nobody: the game ends here.")
        self.infoset = Choice(
            "Information set", "The nodes that the player cannot tell this one from."
        )
        self.name = Field("Outcome's name", "What the plots call this outcome.")
        self.payoffs = Field("Payoffs", "One for each player, such as 3, 1/2, -1.")
        self.payoffs.setMaxLength(_LONGEST_PAYOFFS)
        self.moves = NameList("action", partial(edit, edits.add_action))
        self.title = Field("Title", "The game's title.")
        self.players = NameList("player", partial(edit, edits.add_player))
        self.insert = button(
            "Insert a move", "Put a new move before this node.", partial(edit, edits.insert_move)
        )
        self.skip = button(
            "Remove the move before",
            "This node takes its place, and its other branches go.",
            partial(edit, edits.skip_move),
        )
        self.fold = button(
            "Fold", "Hide or show what follows (double-click).", self.fold_wanted.emit
        )
        self.tidy = button("Tidy up", "Undo all dragging and folding.", self.tidy_wanted.emit)
        self._lay_out()
        self.mover.chosen.connect(self._set_mover)
        self.infoset.chosen.connect(
            lambda other: edit(edits.split) if other == _ALONE else edit(edits.join, other)
        )
        self.name.entered.connect(partial(edit, edits.rename_node))
        self.payoffs.entered.connect(lambda text: self.payoffs_typed.emit(self._leaf, text))
        self.title.entered.connect(partial(edit, edits.rename_game))
        self.moves.renamed.connect(partial(edit, edits.rename_action))
        self.moves.numbered.connect(self._set_chance)
        self.moves.removed.connect(partial(edit, edits.remove_action))
        self.players.renamed.connect(partial(edit, edits.rename_player))
        self.players.removed.connect(partial(edit, edits.remove_player))

    def _lay_out(self) -> None:
        self._form = form = QFormLayout()
        form.setVerticalSpacing(5)
        form.addRow(self.heading)
        form.addRow("Who moves", self.mover)
        form.addRow("Information", self.infoset)
        form.addRow("Actions", self.moves)
        form.addRow("Payoffs", self.payoffs)
        form.addRow("Name", self.name)
        form.addRow(row(self.insert, self.skip, None))
        form.addRow(row(self.fold, self.tidy, None))
        form.addRow(whole := label("The game", "heading"))
        whole.setContentsMargins(0, 14, 0, 0)
        form.addRow("Title", self.title)
        form.addRow("Players", self.players)
        fill(QVBoxLayout(self), form, None, spacing=USUAL, margins=(0, 0, 4, 0))

    def _set_mover(self, mover: int | str) -> None:
        if mover == _END:
            self._edit(edits.end_here)
        else:
            self._edit(edits.set_mover, None if mover == _CHANCE else mover)

    def _set_chance(self, position: int, text: str) -> None:
        try:
            self._edit(edits.set_chance, position, typed_number(text, "probability"))
        except InputError as error:
            self.refused.emit(error)

    def finish_typing(self) -> None:
        for field in self.findChildren(Field):
            field.finish()

    def drop_typing(self) -> None:
        for field in self.findChildren(Field):
            field.setModified(False)

    def show_node(self, game: Game, at: int, arrangement: Arrangement) -> None:
        node = game.nodes[at]
        infoset = None if node.infoset is None else game.infosets[node.infoset]
        self.heading.setText(
            f"The {'node' if node.children else 'end'} {route_text(game, at, _MOVES_NAMED)}"
        )
        self.mover.offer(
            [(_END, "Nobody: the game ends"), *enumerate(game.player_names), (_CHANCE, "Chance")]
        )
        self.mover.show_value(infoset.player if infoset else _CHANCE if node.chance else _END)
        if infoset:
            self._offer_sets(game, at)
        labels = infoset.actions if infoset else [move.label for move in node.chance]
        self.moves.show_names(labels, game.move_names(at), [m.probability for m in node.chance])
        if not node.children:
            self._leaf = game.leaves.index(at)
            self.payoffs.show_text(payoffs_text(game.leaf_payoffs[self._leaf]))
            own = node.label or (node.outcome.label if node.outcome else "")
            self.name.show_text(own, game.leaf_names[self._leaf])
        for control, shown in (
            (self.infoset, infoset),
            (self.moves, node.children),
            (self.payoffs, not node.children),
            (self.name, not node.children),
        ):
            self._form.setRowVisible(control, bool(shown))
        self.skip.setEnabled(at > 0)
        self.fold.setEnabled(bool(node.children))
        self.fold.setText("Unfold" if at in arrangement.folded else "Fold")
        self.tidy.setEnabled(arrangement != Arrangement())
        self.title.show_text(game.title, "Untitled game")
        self.players.show_names(game.players, game.player_names)

    def _offer_sets(self, game: Game, at: int) -> None:
        """The player's sets that have as many actions, each by its first other node."""
        own = game.nodes[at].infoset
        assert own is not None
        others = {}
        for index in game.player_infosets[game.infosets[own].player]:
            other = next((node for node in game.members[index] if node != at), None)
            if other is not None and len(game.rows[index]) == len(game.rows[own]):
                others[index] = other
        nearest = sorted(others, key=lambda i: (i != own, abs(others[i] - at)))[:_MOST_SETS]
        nodes = sorted(others[index] for index in nearest)
        options = [
            (other, f"Same set as {route_text(game, other, _MOVES_NAMED)}") for other in nodes
        ]
        self.infoset.offer([(_ALONE, "A set of its own"), *options])
        self.infoset.show_value(others.get(own, _ALONE))
