"""The editor, and editing a game on its tree."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtWidgets import QFrame, QVBoxLayout

from core.errors import InputError
from core.game.draft import Edited
from core.game.edits import BY_POSITION, Edit, blank_game, edit_game, join
from core.game.formula.game import NumberGame
from core.game.formula.typed import NEW_GAME
from core.game.kinds import AnyGame
from core.game.tree import Game
from core.game.typed import typed_number, typed_payoffs
from core.scenario.arrangement import Arrangement
from core.scenario.editing import with_edited_game
from gui.actions.base import Actions, Context
from gui.actions.number_editing import NumberEditing
from gui.game.editor.inspector import Inspector
from gui.game.tree.layout import as_drawn
from gui.widgets.controls import button, label
from gui.widgets.keys import key_text
from gui.widgets.layouts import USUAL, ScrollArea, fill, row

_JOB = "edit"
_HINT = f"Click a node to edit it, or drag it. {key_text('Ctrl+Z')} undoes."
_NUMBERS_HINT = f"The picture follows as you type. {key_text('Ctrl+Z')} undoes."


class _Request(NamedTuple):
    node: int
    edit: Edit
    arguments: tuple[Any, ...]

    def after(self, edited: Edited) -> "_Request | None":
        """For the same nodes in the edited game, if they are still there."""
        places = edited.places
        arguments = tuple(map(places.get, self.arguments)) if self.edit is join else self.arguments
        gone = self.node not in places or (self.edit is join and None in arguments)
        return None if gone else _Request(places[self.node], self.edit, arguments)


def _has_shrunk(before: Game, after: Game) -> bool:
    """A row of the inspector may then stand for another action or player, or for none."""
    return len(after.players) < len(before.players) or len(after.nodes) < len(before.nodes)


def _keeps_nodes(before: AnyGame, after: AnyGame) -> bool:
    if isinstance(before, Game) and isinstance(after, Game):
        return before.arrivals == after.arrivals and not _has_shrunk(before, after)
    return False


class Editing(Actions):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        menus, workspace = context.menus, context.workspace
        self._canvas = workspace.game_pane.canvas
        self._view, self._typed_for = self._store.scenario.view, self._store.scenario.game
        self._requests: list[_Request] = []  # the first is being worked on
        self.inspector, self.panel = Inspector(self.edit), QFrame()
        self.numbers, self._hint = NumberEditing(context), label(_HINT, "small", wrap=True)
        self.done = button("Done", "Back to the views (Esc).", self.leave, "primary")
        self._lay_out()
        add = partial(menus.add, "Edit")
        menus["Edit"].addSeparator()
        add("&Edit the game", "Ctrl+E", self.toggle)
        add("&New tree", "Ctrl+N", partial(self._start_on, blank_game(False)))
        add("New payoff &table", "Ctrl+Shift+N", partial(self._start_on, blank_game(True)))
        add("New game of nu&mbers", "", partial(self._start_on, NEW_GAME))
        canvas, inspector = self._canvas, self.inspector
        workspace.arranged.connect(self.refresh)
        workspace.game_pane.edit_wanted.connect(self.toggle)
        workspace.game_pane.restored.connect(partial(menus.attempt, self._restore_payoffs))
        canvas.editor.entered.connect(self._set_payoff)
        canvas.selector.picked.connect(self.pick)
        canvas.selector.placed.connect(self._place)
        canvas.fold_wanted.connect(self._fold)
        inspector.fold_wanted.connect(lambda: self._fold(self.node))
        inspector.tidy_wanted.connect(partial(self._store.edit, arrangement=Arrangement()))
        inspector.refused.connect(self._refuse)
        inspector.payoffs_typed.connect(self._set_payoffs)
        workspace.game_pane.table.canvas.editor.entered.connect(self._set_payoff)
        workspace.game_pane.table.canvas.editor.cell_entered.connect(self._set_payoffs)

    def _lay_out(self) -> None:
        self.panel.setObjectName("stage")
        self._pages = ScrollArea(self.inspector), ScrollArea(self.numbers.form)
        heading, pages = row(self._hint, self.done, stretch=0), ((page, 1) for page in self._pages)
        fill(QVBoxLayout(self.panel), heading, *pages, spacing=USUAL, margins=(16, 8, 10, 6))
        self._workspace.panes.add_editor(self.panel)

    @property
    def is_on(self) -> bool:
        return self._workspace.is_editing

    @property
    def node(self) -> int:
        return self._canvas.selector.node or 0

    def toggle(self) -> None:
        if self.is_on:
            self.leave()
        else:
            self._workspace.playback.pause()
            self._presenter.leave()
            self.pick(0)
            is_tree = isinstance(self._store.scenario.game, Game)
            (self._canvas if is_tree else self.numbers.form.payoff).setFocus()

    def leave(self) -> None:
        if self.is_on:
            self.inspector.finish_typing()
            self.numbers.form.finish_typing()
            self._select(None)

    def pick(self, node: int) -> None:
        self.inspector.finish_typing()  # for the node that it was typed at
        self._select(node)
        self._workspace.game_pane.viewport.show_node(self.node)

    def _select(self, node: int | None) -> None:
        self._canvas.selector.node = node
        self._workspace.arrange()
        self._workspace.show_cursor()
        self._canvas.update()

    def _start_on(self, game: AnyGame) -> None:
        self.leave()  # what is being typed belongs to the old game
        self.numbers.finish()
        self._store.switch_to(replace(self._store.scenario.with_game(game), home_made=True))
        self.toggle()

    def refresh(self) -> None:
        scenario = self._store.scenario
        view, self._view = self._view, scenario.view
        old, self._typed_for = self._typed_for, scenario.game
        game = scenario.game
        if not _keeps_nodes(old, game):
            self.inspector.drop_typing()
        if view != scenario.view and self.is_on:  # whoever picks a view wants to see it
            self._workspace.view.refresh()  # it may hold the play of the game before the edits
            self.leave()
        if not self.is_on:
            return
        is_tree = isinstance(game, Game)
        self._hint.setText(_HINT if is_tree else _NUMBERS_HINT)
        self._pages[0].setVisible(is_tree)
        self._pages[1].setVisible(not is_tree)
        if isinstance(game, Game):
            self._canvas.selector.node = min(self.node, len(game.nodes) - 1)
            self.inspector.show_node(game, self.node, scenario.arrangement)
        else:
            self.numbers.refresh()

    def edit(self, edit: Edit, *arguments: Any) -> None:
        """One of `core.game.edits`, at the picked node. In a large tree it may wait for others."""
        self.inspector.finish_typing()
        if _JOB in self._runner.running:
            self._requests.append(_Request(self.node, edit, arguments))
        else:
            self._requests = [_Request(self.node, edit, arguments)]
            self._begin()
        self.refresh()  # a refused choice gives way

    def finish(self) -> None:
        """Waits for the edits that are still being made."""
        self.numbers.finish()
        self._runner.finish(_JOB)

    def _begin(self) -> None:
        game, (node, edit, arguments) = self._store.scenario.tree, self._requests[0]
        job, take = partial(edit_game, game, node, edit, *arguments), partial(self._take, game)
        self._runner.submit(_JOB, "Editing", job, take, wait=True)

    def _take(self, game: Game, edited: Edited) -> None:
        now = self._store.scenario.game
        if now == game:
            done, *waiting = self._requests
            if _has_shrunk(game, edited.game):
                waiting = [each for each in waiting if each.edit not in BY_POSITION]
            else:
                self._typed_for = edited.game
            self._requests = [moved for each in waiting if (moved := each.after(edited))]
            self._apply(edited, done.node)
        elif not isinstance(now, Game) or (now.arrivals, now.infosets) != (
            game.arrivals,
            game.infosets,
        ):
            return  # another game; but if a payoff was set meanwhile, the edit is made again
        if self._requests:
            self._begin()

    def _apply(self, edited: Edited, node: int) -> None:
        before = self._store.scenario
        after = with_edited_game(before, edited, as_drawn(before.tree, before.arrangement))
        self._messages.dismiss()
        if self.is_on:
            places = edited.places | {node: edited.focus}
            self._canvas.selector.node = places.get(self.node, edited.focus)
        self._store.set(after)
        self._messages.note_closed_data(before, after)

    def _refuse(self, error: InputError) -> None:
        self._messages.refuse(error)
        self.refresh()

    def _set_payoff(self, leaf: int, player: int, text: str) -> None:
        try:
            self._pay(leaf, {player: typed_number(text, "payoff")})
        except InputError as error:
            self._refuse(error)

    def _set_payoffs(self, leaf: int, text: str) -> None:
        try:
            payoffs = typed_payoffs(text, len(self._store.scenario.tree.players))
            self._pay(leaf, dict(enumerate(payoffs)))
        except InputError as error:
            self._refuse(error)

    def _pay(self, leaf: int, payoffs: dict[int, Fraction]) -> None:
        game = self._store.scenario.tree
        for player, payoff in payoffs.items():
            game = game.with_payoff(leaf, player, payoff)
        scenario = self._store.scenario.with_payoffs_of(game)
        self._messages.refuse(None)
        self._store.set(scenario)

    def _restore_payoffs(self) -> None:
        scenario = self._store.scenario
        if isinstance(opened := scenario.restorable or scenario.game, NumberGame):
            self.numbers.slide_to(opened)
        else:
            self._store.set(scenario.with_payoffs_of(opened))

    def _place(self, node: int, x: float, y: float) -> None:
        self._store.edit(arrangement=self._store.scenario.arrangement.with_place(node, x, y))

    def _fold(self, node: int) -> None:
        scenario = self._store.scenario
        if scenario.tree.nodes[node].children:
            self._store.edit(arrangement=scenario.arrangement.with_fold_toggled(node))
