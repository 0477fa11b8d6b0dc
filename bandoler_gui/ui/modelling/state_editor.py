"""The list in which a variable's states are added, renamed, merged and deleted."""

from itertools import count

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from bandoler_gui.network.editing.checks import check_name
from bandoler_gui.network.edits import AddState, DeleteState, MergeStates, ModelEdit, RenameState
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.widgets.controls import configure, side_button
from bandoler_gui.ui.widgets.layouts import column, row

_NAME, _LABEL = range(2)


class StateEditor(QWidget):
    """A list of states that collects what is done to it as `edits`."""

    # With why a name was not taken, or nothing after any other change.
    changed = Signal(str)

    def __init__(self, variable: Variable, labels: tuple[str, ...], *, in_model: bool) -> None:
        """Outside a model the rows decide which states there are, so none is added or deleted."""
        super().__init__()
        self._name, self._states = variable.name, list(variable.states)
        self.edits: list[ModelEdit] = []
        self.tree = tree = configure(QTreeWidget(), "States", look="boxed")
        tree.setHeaderLabels(["State", "Label"] if labels else ["State"])
        tree.setRootIsDecorated(False)
        tree.setHeaderHidden(not labels)
        tree.setSelectionMode(tree.SelectionMode.ExtendedSelection)
        tree.setEditTriggers(tree.editTriggers() | tree.EditTrigger.AnyKeyPressed)
        for place, state in enumerate(variable.states):
            self._append(state, *labels[place : place + 1])
        self.add, self.delete = side_button("Add", self._add), side_button("Delete", self._delete)
        self.rename = side_button("Rename", lambda: tree.editItem(tree.selectedItems()[0], _NAME))
        self.merge = side_button("Merge", self._merge, tip="Select several with Ctrl+click.")
        buttons = column(self.add, self.rename, self.merge, self.delete, None, spacing=4)
        self.setLayout(row(tree, buttons))
        self.add.setVisible(in_model)
        self.delete.setVisible(in_model)
        tree.itemChanged.connect(self._take_name)
        tree.itemSelectionChanged.connect(self._enable)
        self._enable()

    @property
    def labels(self) -> tuple[str, ...]:
        """A label for each state, or none at all."""
        items = filter(None, map(self.tree.topLevelItem, range(len(self._states))))
        labels = tuple(item.text(_LABEL).strip() for item in items)
        return labels if any(labels) else ()

    @property
    def _selected(self) -> list[int]:
        return sorted(map(self.tree.indexOfTopLevelItem, self.tree.selectedItems()))

    def _append(self, *texts: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(texts)
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self.tree.addTopLevelItem(item)
        return item

    def _remove(self, place: int) -> None:
        del self._states[place]
        self.tree.takeTopLevelItem(place)

    def _enable(self) -> None:
        chosen = len(self._selected)
        self.rename.setEnabled(chosen == 1)
        self.merge.setEnabled(chosen > 1)
        self.delete.setEnabled(0 < chosen < len(self._states))

    def _record(self, edit: ModelEdit) -> None:
        self.edits.append(edit)
        self._enable()
        self.changed.emit("")

    def _add(self) -> None:
        names = (f"state {number}" for number in count(len(self._states) + 1))
        state = next(name for name in names if name not in self._states)
        self._states.append(state)
        self._record(AddState(self._name, state))
        self.tree.setCurrentItem(item := self._append(state))
        self.tree.editItem(item, _NAME)

    def _delete(self) -> None:
        for place in reversed(self._selected):
            edit = DeleteState(self._name, self._states[place])
            self._remove(place)
            self._record(edit)

    def _merge(self) -> None:
        first, *others = places = self._selected
        states = tuple(self._states[place] for place in places)
        new = " or ".join(states)
        while new in self._states:
            new += "′"
        for place in reversed(others):
            self._remove(place)
        self._states[first] = new
        self._record(MergeStates(self._name, states, new))
        if item := self.tree.topLevelItem(first):
            item.setText(_NAME, new)
            item.setText(_LABEL, "")
            self.tree.editItem(item, _NAME)

    def _take_name(self, item: QTreeWidgetItem) -> None:
        place, new = self.tree.indexOfTopLevelItem(item), item.text(_NAME).strip()
        if (old := self._states[place]) in (new, item.text(_NAME)):
            return
        try:
            check_name(new, self._states, "state")
        except BandolerError as error:
            with QSignalBlocker(self.tree):
                item.setText(_NAME, old)
            self.changed.emit(str(error))
        else:
            self._states[place] = new
            self._record(RenameState(self._name, old, new))
