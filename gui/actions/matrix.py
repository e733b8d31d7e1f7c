"""Switching between the tree and the payoff table, and copying and pasting a table."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QApplication

from core.errors import InputError
from core.scenario.opening import with_opened_game
from core.solve.payoff_matrix import payoff_matrix, why_no_matrix
from gui.actions.base import Actions, Context
from gui.actions.editing import Editing
from gui.actions.subtrees import Subtrees


class MatrixActions(Actions):
    def __init__(self, context: Context, editing: Editing, subtrees: Subtrees) -> None:
        super().__init__(context)
        self._subtrees = subtrees
        self._editing, self._pane, menus = editing, context.workspace.game_pane, context.menus
        menus["View"].addSeparator()
        self._table = menus.add("View", "Payoff ta&ble", "Ctrl+T", self.switch)
        self._best = menus.add("View", "&Underline best replies", "Ctrl+U", self.underline)
        self._table.setCheckable(True)
        self._best.setCheckable(True)
        self._copy = menus.add("Edit", "&Copy the payoff table", "", self.copy)
        menus.add("Edit", "&Paste", "Ctrl+V", self.paste)
        self._pane.switch_wanted.connect(partial(menus.attempt, self.switch))
        self._pane.table.canvas.copy_wanted.connect(self.copy)
        self._pane.table.canvas.refused.connect(lambda why: self._messages.refuse(InputError(why)))
        self._workspace.cursor_shown.connect(self._refresh)

    def _refresh(self) -> None:
        for entry in (self._table, self._best, self._copy):
            entry.setEnabled(not self._pane.shows_numbers)
        self._table.setChecked(self._pane.shows_table)
        self._best.setChecked(self._store.scenario.matrix.best_replies)

    def _set(self, **changes: Any) -> None:
        self._store.edit(matrix=replace(self._store.scenario.matrix, **changes))

    def _check_table(self) -> None:
        if reason := why_no_matrix(self._store.scenario.game):
            raise InputError(reason)

    def switch(self) -> None:
        self._refresh()  # Qt has moved the tick, which a refusal must not
        if form := self._pane.needed_form:
            raise InputError(f"What this view shows now needs the {form}.")
        if not self._pane.shows_table:
            self._check_table()
        self._set(form="tree" if self._pane.shows_table else "table")

    def underline(self) -> None:
        """It brings up the table, if need be."""
        self._refresh()
        if self._store.scenario.matrix.best_replies:
            self._set(best_replies=False)
        elif self._pane.shows_table:
            self._set(best_replies=True)
        else:
            self._check_table()
            self._set(best_replies=True, form="table")

    def copy(self) -> None:
        from core.tables.payoff_block import payoff_block

        QApplication.clipboard().setText(payoff_block(payoff_matrix(self._store.scenario.game)))
        self._workspace.transport.say("Copied the payoff table")

    def paste(self) -> None:
        from core.game.pasted import pasted_game

        if self._subtrees.paste():
            return
        game, how = pasted_game(QApplication.clipboard().text())
        was_editing = self._editing.is_on
        self._editing.finish()
        self._editing.leave()  # what is being typed belongs to the old game
        self._store.switch_to(replace(with_opened_game(self._store.scenario, game), home_made=True))
        if was_editing:
            self._editing.toggle()
        self._messages.say(how, went_well=True)
