"""Cutting, copying and pasting a part of the tree, and the menu of a node."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu

from core.errors import InputError
from core.game import edits
from core.game.subtrees import is_subtree, paste_subtree, subtree_text
from core.game.tree import Game
from gui.actions.base import Actions, Context
from gui.actions.editing import Editing
from gui.widgets.keys import key_text

_JOB = "copy"


class Subtrees(Actions):
    def __init__(self, context: Context, editing: Editing) -> None:
        super().__init__(context)
        self._editing, self._canvas = editing, context.workspace.game_pane.canvas
        self.menu: QMenu | None = None  # while it is open
        self._menus["Edit"].addSeparator()
        self._entries = (
            self._menus.add("Edit", "C&ut the subtree", "Ctrl+X", self.cut),
            self._menus.add("Edit", "Copy the &subtree", "Ctrl+C", self.copy),
        )
        self._canvas.menu_wanted.connect(self._open_menu)
        self._workspace.arranged.connect(self._refresh)
        self._refresh()

    @property
    def _edits_tree(self) -> bool:
        return self._editing.is_on and isinstance(self._store.scenario.game, Game)

    def _refresh(self) -> None:
        """Otherwise the keys are left to the tables."""
        for entry in self._entries:
            entry.setEnabled(self._edits_tree)

    def copy(self) -> None:
        self._editing.finish()
        job = partial(subtree_text, self._store.scenario.tree, self._editing.node)
        self._runner.submit(_JOB, "Copying", job, QApplication.clipboard().setText, wait=True)

    def cut(self) -> None:
        self.copy()
        self._editing.edit(edits.end_here)

    def paste(self) -> bool:
        """Whether the clipboard held a subtree."""
        self._runner.finish(_JOB)
        if not is_subtree(text := QApplication.clipboard().text()):
            return False
        if not self._edits_tree:
            raise InputError(
                f"To paste a subtree, edit a tree ({key_text('Ctrl+E')}) and pick a node."
            )
        self._editing.edit(paste_subtree, text)
        return True

    def _open_menu(self, node: int, at: QPoint) -> None:
        if self._presenter.is_on:
            return
        self.menu = menu = QMenu(self._canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self._editing.is_on:
            self._editing.pick(node)
            self._add_edits(menu, node)
        else:
            self._add(menu, "Edit here", partial(self._edit_at, node))
        scenario = self._store.scenario
        fold = "Unfold" if node in scenario.arrangement.folded else "Fold"
        can_fold = bool(scenario.tree.nodes[node].children)
        self._add(menu, fold, partial(self._canvas.fold_wanted.emit, node), can_fold)
        menu.popup(at)

    def _edit_at(self, node: int) -> None:
        self._editing.toggle()
        self._editing.pick(node)

    def _add_edits(self, menu: QMenu, node: int) -> None:
        game, edit = self._store.scenario.tree, self._editing.edit
        moves = bool(game.nodes[node].children)
        movers = menu.addMenu("Who moves" if moves else "Add a move by")
        for mover, name in (*enumerate(game.player_names), (None, "Chance")):
            self._add(movers, name.replace("&", "&&"), partial(edit, edits.set_mover, mover))
        self._add(menu, "Add an action", partial(edit, edits.add_action), moves)
        self._add(menu, "Insert a move", partial(edit, edits.insert_move))
        self._add(menu, "Remove the move before", partial(edit, edits.skip_move), node > 0)
        self._add(menu, "End the game here", partial(edit, edits.end_here), moves)
        index = game.nodes[node].infoset
        is_joined = index is not None and len(game.members[index]) > 1
        self._add(menu, "Leave the information set", partial(edit, edits.split), is_joined)
        menu.addSeparator()
        menu.addActions(self._entries)
        self._add(
            menu,
            f"Paste\t{key_text('Ctrl+V')}",
            self.paste,
            is_subtree(QApplication.clipboard().text()),
        )
        menu.addSeparator()

    def _add(self, menu: QMenu, text: str, run: Callable[[], object], enabled: bool = True) -> None:
        game = self._store.scenario.tree

        def run_if_still_there() -> None:
            now = self._store.scenario.game  # a file may have arrived
            if isinstance(now, Game) and now.arrivals == game.arrivals:
                self._menus.attempt(run)

        action = menu.addAction(text)
        action.setEnabled(enabled)
        action.triggered.connect(run_if_still_there)
