"""What the import dialog shows for all that has been chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from core.data.formats.lab_files import LabFile, read_lab_files
from core.data.mapping.conversion import select_columns
from core.data.mapping.importing import Imported, import_files
from core.data.mapping.mapping import Mapping
from core.data.mapping.meanings import sets_counted_by_title, values_in, with_likely_meanings
from core.data.mapping.payoff_columns import with_likely_payoffs
from core.data.mapping.personal_sources import with_personal_filters
from core.data.mapping.proposal import fits, propose
from core.data.mapping.restating import counted_sets
from core.data.sheet import Sheet
from core.errors import InputError
from core.files import WrongEncoding
from core.game.formula.game import NumberGame
from core.game.kinds import AnyGame


@dataclass(frozen=True, eq=False)
class Draft:
    paths: tuple[Path, ...]
    game: AnyGame
    counts: str | None = None
    mapping: Mapping = field(default_factory=Mapping)
    files: tuple[LabFile, ...] = ()  # none until they are read
    wants_columns: bool = True  # a proposal for the fields that the mapping leaves open
    wants_meanings: bool = True  # and for the values that the game has no word for
    imported: Imported = field(default_factory=Imported)
    proposal: Mapping | None = None  # the columns that were proposed, and not chosen

    def with_game(self, game: AnyGame) -> Self:
        """What was proposed for the game before, and not changed since, is proposed anew."""
        counts = self.counts if game == self.game else None
        now = self.mapping if game == self.game else replace(self.mapping, payoffs="checked")
        draft = replace(self, game=game, counts=counts, mapping=now, wants_meanings=True)
        if self.proposal is None:
            return draft
        then = self.proposal
        moves = ["choice", *now.player_fields(), *then.player_fields()]
        renewed = {
            name
            for names in (["role"], moves, [*now.payoff_fields, *then.payoff_fields])
            if all(now.columns.get(each) == then.columns.get(each) for each in names)
            for name in names
        }
        if "choice" not in renewed and now.player_fields():  # these go with the role column
            return draft
        columns = {name: titles for name, titles in now.columns.items() if name not in renewed}
        return replace(draft, mapping=replace(now, columns=columns), wants_columns=True)

    @property
    def counted(self) -> str | None:
        """The action that numbers refer to: the chosen one, or that of their column's title."""
        if self.counts is None and self.source:
            sets = sets_counted_by_title(self.source, self.mapping, self.game)
            if sets:
                name = self.game.infosets[min(sets)].names[0]
                return name if counted_sets(self.game, [name]) == sets else None
        return self.counts

    @property
    def source(self) -> Sheet | None:
        """The first file's chosen table."""
        try:
            return self.files[0].table(self.mapping.table) if self.files else None
        except InputError:
            return None


def complete(draft: Draft, saved: Sequence[Mapping] = ()) -> Draft:
    """Reads, proposes and checks. Files that are new get the first saved mapping that fits."""
    try:
        if not draft.files:
            encoding = draft.mapping.encoding
            files = read_lab_files(draft.paths, encoding)
            draft = replace(draft, files=files)
            known = next((mapping for mapping in saved if fits(mapping, files)), None)
            if known and draft.wants_columns:
                mapping = replace(known, encoding=encoding)
                draft = replace(
                    draft, mapping=mapping, proposal=None, wants_columns=False, wants_meanings=False
                )
        if draft.wants_columns:
            mapping = propose(draft.files, draft.mapping, draft.game)
            new = {f: t for f, t in mapping.columns.items() if f not in draft.mapping.columns}
            draft = replace(
                draft, mapping=mapping, proposal=Mapping(columns=new), wants_columns=False
            )
        if draft.wants_meanings:
            mapping = _with_meanings(draft)
            if draft.proposal is not None and draft.source:  # a new role or layout may have some
                mapping = with_likely_payoffs(draft.source, mapping, draft.game)
            draft = replace(draft, mapping=mapping, wants_meanings=False)
        draft = replace(draft, mapping=with_personal_filters(draft.mapping, draft.files))
        imported = import_files(draft.files, draft.mapping, draft.game, draft.counted)
    except InputError as error:
        problem = str(error)
        if isinstance(error, WrongEncoding):
            problem = f'{error.cause} Choose its encoding above, under "Encoding".'
        imported = Imported(problems=[problem], problem_count=1)
    return replace(draft, imported=imported)


def _with_meanings(draft: Draft) -> Mapping:
    mapping, game, tables = draft.mapping, draft.game, list[Sheet]()
    if isinstance(game, NumberGame):  # a number means itself, and none is guessed
        kept = (each for each in mapping.actions if each.means in ("", *game.row_names))
        return replace(mapping, roles=(), actions=tuple(kept))
    for name in ("role", "choice"):  # a role decides which actions there are, and their columns
        try:
            if not tables or mapping.player_fields():
                sources = [file.table(mapping.table) for file in draft.files]
                tables = [select_columns(each, mapping, game, alone=True) for each in sources]
        except InputError:  # the import says why
            return mapping
        mapping = with_likely_meanings(mapping, values_in(tables, mapping, game), name)
    return mapping
