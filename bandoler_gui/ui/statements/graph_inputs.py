"""The inputs for several variables at once: tiers, partial structures and networks."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QListWidget

from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.formats.knowledge.knowledge_networks import NetworkFiles
from bandoler_gui.knowledge.statements import Extent, PriorTable, Relation, Structure
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted, listed
from bandoler_gui.ui.statements.inputs import (
    CheckInput,
    ChoiceInput,
    IncompleteError,
    Input,
    InputRow,
    ListInput,
)
from bandoler_gui.ui.statements.picker import Picker
from bandoler_gui.ui.statements.row_inputs import VariableInput
from bandoler_gui.ui.widgets.controls import TextLabel, configure, label, side_button
from bandoler_gui.ui.widgets.file_dialogs import NETWORKS, ask_to_read
from bandoler_gui.ui.widgets.layouts import Stretch, column, row

APART, NEXT_ONLY = "No arcs within", "Only into the next tier"
_JOINS = {Relation.ARC: "causes", Relation.LINK: "is linked with"}
_Piece = tuple[str, Relation, str]


class TiersInput(ListInput):
    """An input for tiers, with those that have no arcs within or act only on the next."""

    def __init__(self, picker: Callable[[], Picker]) -> None:
        super().__init__(
            lambda: InputRow(picker(), CheckInput(APART), CheckInput(NEXT_ONLY)), "A later tier", 2
        )

    def value(self) -> Any:
        if not (lines := super().value()):
            raise IncompleteError("Add a tier.")
        marked = (frozenset(n for n, line in enumerate(lines) if line[mark]) for mark in (1, 2))
        return (tuple(line[0] for line in lines), *marked)

    def show_value(self, value: Any) -> None:
        tiers, apart, next_only = value
        super().show_value([(tier, n in apart, n in next_only) for n, tier in enumerate(tiers)])


class _FromFile(Input):
    """An input with a button that reads a network file, and a line for why that failed."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.load = side_button(text, lambda: ask_to_read(self, text[:-1], NETWORKS, self._load))
        self.error = TextLabel("error")

    def _read(self, path: Path) -> None:
        raise NotImplementedError

    def _load(self, path: Path) -> None:
        try:
            self._read(path)
        except BandolerError as error:
            self.error.say(str(error))
        else:
            self.error.hide()


class StructureInput(_FromFile):
    """An input for arcs, links and lone variables, in a list since a file may bring hundreds."""

    def __init__(self, schema: Schema) -> None:
        super().__init__("Load from a file…")
        self._pieces: list[_Piece] = []
        self.next = InputRow(VariableInput(schema), ChoiceInput(_JOINS), VariableInput(schema))
        self.add = side_button("Add", self._add)
        self.list = configure(QListWidget(), "Arcs", look="boxed")
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.setFixedHeight(96)
        self.remove = side_button("Remove", self._remove)
        self.lone = Picker({name: name for name in schema.names})
        entry = row(Stretch(self.next), self.add)
        lone = row(label("With no arcs", wrap=False), Stretch(self.lone))
        side = column(self.load, self.remove, None, spacing=4)
        self.setLayout(column(entry, row(self.list, side), self.error, lone, spacing=6))
        self.lone.changed.connect(self.changed)
        self.next.changed.connect(self._enable)
        self.list.itemSelectionChanged.connect(self._enable)
        self._enable()

    def value(self) -> Any:
        if not (self._pieces or self.lone.chosen):
            raise IncompleteError("Add an arc, or load a file.")
        arcs, links = (tuple((a, b) for a, j, b in self._pieces if j is join) for join in _JOINS)
        return arcs, links, self.lone.value()

    def show_value(self, value: Any) -> None:
        *joined, lone = value
        self.lone.show_value(lone)
        self._list([(a, j, b) for j, pairs in zip(_JOINS, joined, strict=True) for a, b in pairs])

    def _read(self, path: Path) -> None:
        found: Structure = NetworkFiles().structure(str(path), Extent.EXACTLY)
        self.show_value((found.arcs, found.links, found.lone))

    def _add(self) -> None:
        new = first, _, second = self.next.value()
        self._list([*(each for each in self._pieces if {*each[::2]} != {first, second}), new])
        self.list.scrollToBottom()

    def _remove(self) -> None:
        chosen = {index.row() for index in self.list.selectedIndexes()}
        self._list([each for place, each in enumerate(self._pieces) if place not in chosen])

    def _list(self, pieces: list[_Piece]) -> None:
        self._pieces = pieces
        self.list.clear()
        self.list.addItems([f"{a} {'→' if j is Relation.ARC else '—'} {b}" for a, j, b in pieces])
        self.changed.emit()

    def _enable(self) -> None:
        self.remove.setEnabled(bool(self.list.selectedIndexes()))
        try:
            first, _, second = self.next.value()
        except IncompleteError:
            first = second = None
        self.add.setEnabled(first != second)


class PriorNetworkInput(_FromFile):
    """An input for the CPTs of a prior network, which it reads from a file."""

    def __init__(self) -> None:
        super().__init__("Choose a network file…")
        self._tables: tuple[PriorTable, ...] = ()
        self._summary = label(look="muted")
        self.setLayout(column(row(self.load, None), self._summary, self.error, spacing=6))

    def value(self) -> tuple[PriorTable, ...]:
        if not self._tables:
            raise IncompleteError("Choose a network file.")
        return self._tables

    def show_value(self, value: tuple[PriorTable, ...]) -> None:
        self._tables = value
        names = [table.variable for table in value]
        self._summary.setText(f"{counted(len(names), 'variable')}: {listed(names)}")
        self.changed.emit()

    def _read(self, path: Path) -> None:
        self.show_value(NetworkFiles().prior(str(path), 1).tables)
