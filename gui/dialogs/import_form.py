"""The import dialog's controls for a mapping: its columns, its filters and its meanings."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QVBoxLayout, QWidget

from core.data.chance import CHANCE, chance_names
from core.data.experiment import WHO
from core.data.formats.lab_files import FILE, title_in
from core.data.labels import natural, plain
from core.data.mapping.mapping import Filter, Mapping, meaning_of, parts_of, player_field
from core.data.mapping.meanings import Value, with_meaning
from core.data.mapping.payoff_columns import (
    can_be_by_player,
    with_payoffs_by_player,
    without_payoffs,
)
from core.data.mapping.players import player_named, player_of, sets_of
from core.data.mapping.preview import Draft
from core.data.opponents import OTHERS, usable_columns
from core.data.payoff_titles import PAYOFF
from core.data.sheet import Sheet
from core.game.kinds import AnyGame
from core.game.tree import Game
from gui.widgets.controls import Choice, button, label, name_control
from gui.widgets.form import order_tabs
from gui.widgets.layouts import fill, row

_MOST_JOINED, _MOST_OFFERED = 3, 500
_BY_PLAYER = "\0"  # in place of a title
_TITLE_ROOM = 10  # in heights of a line
_TIPS = {
    "treatment": "The column that names the treatment. Without one, there is one treatment.",
    "group": "The independent group: those who could ever meet, such as a session.",
    "period": "The period. Join two columns, such as match and round, to count through both.",
    "subject": "Who chose.",
    "role": "Which player the subject is. A symmetric game needs none.",
    "match": "Equal for those who met, within a group and period.",
    "partner": "The partner's id, or a list of the partners' ids, in place of a match.",
    **dict.fromkeys(OTHERS, "Where no id says who the others were: enough to fit, not to replay."),
    "choice": "The action, or for two actions a probability or a count out of 100.",
    "infoset": "The information set, for a player who has several.",
    CHANCE: "Chance's moves in the match, where the information sets do not reveal them.",
    PAYOFF: "What the subject earned in that period. It is checked against the game.",
    WHO: "human, bot, or default for a choice made for someone absent. Only people are scored.",
}
_TITLES = {WHO: "Person or bot", "partner": "Partner's id", "infoset": "Information set"}
_TITLES |= zip(
    OTHERS, ("Other's choice", "Others' total", "Others' least", "Others' most"), strict=True
)
Options = Sequence[tuple[Any, str]]
# A title, a tip, and for each choice its options, value and share of room.
_Row = tuple[str, str, list[tuple[Options, Any, int]]]


class _WideChoice(Choice):
    """Its list has room for a column's title, however narrow the box is."""

    focused = Signal()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(16 * self.fontMetrics().height())
        super().showPopup()


class _Rows(QWidget):
    """Titled rows of choices. They are reused, so that the keyboard's focus stays."""

    picked = Signal(int, int, object)  # the row, the place in it, and the value
    focused = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnStretch(1, 1)
        self._titles: list[QLabel] = []
        self.choices: list[list[_WideChoice]] = []

    def show_rows(self, rows: Sequence[_Row]) -> None:
        while len(self.choices) < len(rows):
            self._add_row(len(self.choices))
        for at, (name, choices) in enumerate(zip(self._titles, self.choices, strict=True)):
            title, tip, shown = rows[at] if at < len(rows) else ("", "", [])
            holder: Any = choices[0].parentWidget()
            room = _TITLE_ROOM * self.fontMetrics().height()
            name.setText(self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, room))
            name.setVisible(bool(shown))
            holder.setVisible(bool(shown))
            for place, choice in enumerate(choices):
                choice.setVisible(place < len(shown))
            for place, (options, value, share) in enumerate(shown):
                choice = choices[place]
                name_control(choice, f"{title}, part {place + 1}" if place else title, tip)
                choice.offer(options)
                choice.show_value(value)
                choice.setMinimumWidth(round(2.4 * self.fontMetrics().height()))
                holder.layout().setStretch(place, share)
        self._grid.setColumnMinimumWidth(0, self.fontMetrics().horizontalAdvance("Information set"))

    def _add_row(self, at: int) -> None:
        choices = [_WideChoice("Unused", "") for _ in range(_MOST_JOINED)]
        for place, choice in enumerate(choices):
            choice.chosen.connect(partial(self.picked.emit, at, place))
            choice.focused.connect(partial(self.focused.emit, at))
        self._titles.append(label())
        self._grid.addWidget(self._titles[at], at, 0)
        self._grid.addWidget(row(*choices), at, 1)
        if at:
            order_tabs(self.choices[-1][-1], choices)
        self.choices.append(choices)


class ImportForm(QWidget):
    edited = Signal(object, bool)  # the mapping, and whether its meanings are out of date
    pointed = Signal(str)  # the field that has the focus

    def __init__(self, mapping: Callable[[], Mapping], game: Callable[[], AnyGame]) -> None:
        super().__init__()
        self.setObjectName("parameters")
        self._mapping, self._game = mapping, game
        self._source: Sheet | None = None
        self._values: list[Value] = []
        self._fields: list[str] = []
        self.columns, self.filters, self.meanings = _Rows(), _Rows(), _Rows()
        self.add_filter = button("Add a filter", "Keep or leave out rows.", self._add, "link")
        self.small_counts = QCheckBox("The numbers are counts out of 100")
        name_control(self.small_counts, "Counts out of 100", "Even though all of them are small.")
        self.personal = QCheckBox("Keep names and other personal columns")
        name_control(self.personal, "Keep personal columns", "In saved scenarios and reports too.")
        self.letter_case = Choice(
            "Letter case",
            "Some treatments or groups differ only in letter case.",
            [
                ("ask", "Are labels such as Hl and hL the same?"),
                ("same", "Labels such as Hl and hL are the same"),
                ("apart", "Labels such as Hl and hL differ"),
            ],
        )
        self._values_title = label("Values", "heading")
        parts = (
            label("Columns", "heading"),
            self.columns,
            self.letter_case,
            self.personal,
            row(label("Rows", "heading"), None, self.add_filter),
            self.filters,
            self._values_title,
            self.small_counts,
            self.meanings,
        )
        fill(QVBoxLayout(self), *parts, None, margins=(0, 0, 8, 0))
        self.columns.picked.connect(self._pick_column)
        self.filters.picked.connect(self._pick_filter)
        self.meanings.picked.connect(self._pick_meaning)
        self.columns.focused.connect(lambda at: self.pointed.emit(self._fields[at]))
        self.letter_case.chosen.connect(lambda answer: self._change(letter_case=answer))
        self.personal.clicked.connect(lambda on: self._change(keep_personal=on))
        self.small_counts.clicked.connect(lambda on: self._change(small_counts=on))

    def _change(self, **changes: Any) -> None:
        self.edited.emit(replace(self._mapping(), **changes), False)

    def show_draft(self, draft: Draft) -> None:
        mapping, source = draft.mapping, draft.source
        self._source, self._values = source, draft.imported.values
        titles = list(source.columns) if source else []
        if len(draft.paths) > 1 and FILE not in titles:
            titles.append(FILE)
        one_set = all(len(owned) <= 1 for owned in draft.game.player_infosets)
        idle = {"infoset"} if one_set else set()
        if mapping.player_fields("choice"):
            idle = {"choice", "infoset"}
        if not isinstance(draft.game, Game):
            idle |= {"role", CHANCE}
        elif not chance_names(draft.game):
            idle.add(CHANCE)
        is_matched = mapping.sources("match") or mapping.sources("partner")
        idle |= set(OTHERS).difference(() if is_matched else usable_columns(draft.game))
        self._fields = [f for f in mapping.fields if f not in idle or mapping.sources(f)]
        of_players = mapping.player_fields(PAYOFF)
        others = [field for field in self._fields if parts_of(field)[0] not in (PAYOFF, WHO)]
        self._fields = [*others, PAYOFF, *of_players, *({WHO} & set(self._fields))]
        self.columns.show_rows([self._column_row(field, titles) for field in self._fields])
        self.filters.show_rows([self._filter_row(each, titles) for each in mapping.filters])
        self.meanings.show_rows([self._meaning_row(value) for value in self._values])
        self.letter_case.show_value(mapping.letter_case)
        self.letter_case.setVisible(draft.imported.has_case_twins)
        self.personal.setChecked(mapping.keep_personal)
        self.personal.setVisible(mapping.keep_personal or draft.imported.has_personal)
        self.small_counts.setChecked(mapping.small_counts)
        self.small_counts.setVisible(mapping.small_counts or draft.imported.has_small_numbers)
        self._values_title.setVisible(bool(self._values) or not self.small_counts.isHidden())
        self.setEnabled(source is not None)

    def _spelled(self, title: str) -> str:
        return (self._source and title_in(self._source, title)) or title

    def _column_row(self, field: str, titles: list[str]) -> Any:
        kind = parts_of(field)[0]
        sources = [self._spelled(title) for title in self._mapping().sources(field)]
        options = [(title, title) for title in dict.fromkeys([*titles, *sources])]
        shown = [([("", "none"), *options], title, 5) for title in sources[:_MOST_JOINED] or [""]]
        if field == PAYOFF and can_be_by_player(mapping := self._mapping(), self._game()):
            own = [] if mapping.has_match_rows else options
            now = next(iter(sources), _BY_PLAYER if mapping.player_fields(PAYOFF) else "")
            shown = [([("", "none"), (_BY_PLAYER, "one for each player"), *own], now, 5)]
        joins = kind in ("treatment", "group", "period", "subject", "match", "partner")
        if joins and 0 < len(sources) < _MOST_JOINED:
            shown.append(([("", "+"), *options], "", 1))
        return self._title(field), _TIPS[kind], shown

    def _title(self, field: str) -> str:
        (kind, name, infoset), mapping, game = parts_of(field), self._mapping(), self._game()
        if not name:
            return _TITLES.get(field) or field.capitalize()
        player = player_of(name, mapping, game)
        if infoset and (sets := sets_of(field, mapping, game)):
            return game.mover_name(sets[0])
        whose = (
            f"player {name}"
            if player is None or game.seats_a_role > 1
            else game.player_names[player]
        )
        return f"{'Set' if kind == 'infoset' else kind.capitalize()} of {whose}"

    def _filter_row(self, each: Filter, titles: list[str]) -> _Row:
        title = self._spelled(each.column)
        columns = [("", "(remove)"), *((t, t) for t in dict.fromkeys([*titles, title]))]
        texts = sorted({*self._labels(title), each.value}, key=natural)
        values = [(text, text or "(empty)") for text in texts]
        tests = [(True, "is"), (False, "is not")]
        tip = "A column, a test and a value. Of two values to keep in one column, either will do."
        return (
            "Keep where",
            tip,
            [(columns, title, 5), (tests, each.keep, 3), (values, each.value, 4)],
        )

    def _meaning_row(self, value: Value) -> _Row:
        mapping = self._mapping()
        is_role = value.field == "role"
        means = meaning_of(mapping.roles if is_role else mapping.actions, value.text, value.role)
        names = dict.fromkeys([*value.options, *filter(None, [means])])
        stands = f"as it stands: {value.reads_as}" if value.reads_as else "as it stands"
        options = [(None, stands), *((name, name) for name in names)]
        if not is_role:
            options.append(("", "no choice: leave the row out"))
        title, game = f"{value.field.capitalize()} {value.text}", self._game()
        _, role, infoset = parts_of(player_field("choice", value.role))
        if (player := player_named(role, mapping, game)) is not None:
            sets = sets_of(
                player_field("choice", game.player_names[player], infoset), mapping, game
            )
            role = game.mover_name(sets[0]) if infoset and sets else game.player_names[player]
        title = f"{role}: {value.text}" if role else title
        return title, "What this value of the file means in the game.", [(options, means, 1)]

    def _labels(self, title: str) -> list[str]:
        column = self._source and self._source.columns.get(title)
        return [plain(text) for text in column.labels[:_MOST_OFFERED]] if column else []

    def _pick_column(self, at: int, place: int, title: str) -> None:
        field, old = self._fields[at], self._mapping()
        sources = list(old.sources(field))
        sources[place : place + 1] = filter(None, [title])
        new = old.with_sources(field, tuple(sources))
        if field == "role":
            new = replace(new, roles=())
            if new.player_fields(PAYOFF) and not can_be_by_player(new, self._game()):
                new = without_payoffs(new)
        elif title == _BY_PLAYER:
            new = with_payoffs_by_player(old, self._game())
        elif field == PAYOFF:
            new = without_payoffs(old).with_sources(field, tuple(sources))
        elif field.startswith(PAYOFF):
            new = replace(new, payoffs="checked")
        elif field.startswith("choice"):
            new = replace(new, actions=(), small_counts=False)
        self.edited.emit(new, field.startswith(("role", "choice")) or not self._values)
        self.pointed.emit(field)

    def _filter_on(self, title: str) -> Filter:
        return Filter(title, min(self._labels(title), key=natural, default=""))

    def _add(self) -> None:
        if self._source:
            added = self._filter_on(next(iter(self._source.columns)))
            self._change(filters=(*self._mapping().filters, added))

    def _pick_filter(self, at: int, place: int, picked: Any) -> None:
        filters = list(self._mapping().filters)
        if place == 0:
            filters[at : at + 1] = [self._filter_on(picked)] if picked else []
        elif at < len(filters):
            filters[at] = replace(filters[at], **{"keep" if place == 1 else "value": picked})
        mapping = replace(self._mapping(), filters=tuple(filters))
        self.edited.emit(mapping, not mapping.actions)  # odd values may have gone with the rows

    def _pick_meaning(self, at: int, _: int, means: str | None) -> None:
        self.edited.emit(with_meaning(self._mapping(), self._values[at], means), False)
