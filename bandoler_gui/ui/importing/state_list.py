"""A column's states, which can be renamed, merged and put in order."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from bandoler_gui.data.encoded.schema import GAP_STATE
from bandoler_gui.data.options import ColumnOptions
from bandoler_gui.ui.importing.preview import ColumnPreview, StatePreview
from bandoler_gui.ui.widgets.controls import configure, side_button
from bandoler_gui.ui.widgets.layouts import column, row
from bandoler_gui.ui.widgets.text import rich
from bandoler_gui.ui.widgets.theme import THEME

_NAME, _ROWS, _SOURCES = range(3)
_SOURCES_SHOWN = 20


class StateList(QWidget):
    """The list of a column's states. `change` is called with the `ColumnOptions` that changed."""

    def __init__(self, change: Callable[..., None]) -> None:
        super().__init__()
        self._change = change
        self._options = ColumnOptions()
        self._shown = ColumnPreview("", ())
        self._states: list[StatePreview] = []
        self.tree = tree = configure(QTreeWidget(), "States")
        tree.setHeaderLabels(["State", "Rows", "Made of"])
        tree.setRootIsDecorated(False)
        tree.setSelectionMode(tree.SelectionMode.ExtendedSelection)
        tree.setEditTriggers(tree.EditTrigger.NoEditTriggers)
        tree.setMinimumHeight(96)
        tree.setColumnWidth(_NAME, 150)
        tree.header().setSectionResizeMode(_ROWS, QHeaderView.ResizeMode.ResizeToContents)
        tree.itemDoubleClicked.connect(lambda *_: self._start_renaming())
        # Queued, since the list is rebuilt in answer and the item's editor is still closing.
        tree.itemDelegate().closeEditor.connect(self._rename, Qt.ConnectionType.QueuedConnection)
        tree.itemSelectionChanged.connect(self._enable)
        self.rename = side_button("Rename", self._start_renaming)
        self.merge = side_button("Merge", self._merge)
        self.restore = side_button("Restore", self._restore)
        self.restore.setToolTip(rich("Take back the renaming or merging of these states."))
        self.up = configure(side_button("↑", lambda: self._move(-1)), "Move up")
        self.down = configure(side_button("↓", lambda: self._move(1)), "Move down")
        buttons = row(self.rename, self.merge, self.restore, None, self.up, self.down, spacing=4)
        self.setLayout(column(tree, buttons, spacing=6))

    def show_column(self, shown: ColumnPreview, options: ColumnOptions) -> None:
        self._options = options
        if shown != self._shown:
            selected = [self._states[at].name for at in self._selected]
            is_same_column, self._shown = shown.key == self._shown.key, shown
            self._fill(shown.states, selected if is_same_column else ())
        self._enable()

    @property
    def _selected(self) -> list[int]:
        return sorted(map(self.tree.indexOfTopLevelItem, self.tree.selectedItems()))

    def _fill(self, states: Sequence[StatePreview], selected: Sequence[str]) -> None:
        if list(states) == self._states and selected:
            return
        scrolled = self.tree.verticalScrollBar().value() if selected else 0
        self.tree.clear()
        self._states = list(states)
        for state in states:
            sources = "" if state.sources == (state.name,) else state.sources[:_SOURCES_SHOWN]
            item = QTreeWidgetItem(self.tree, [state.name, f"{state.rows:,}", ", ".join(sources)])
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setTextAlignment(
                _ROWS, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            )
            item.setForeground(_SOURCES, QColor(THEME.muted))
            item.setToolTip(_NAME, rich(state.name))
            item.setToolTip(_SOURCES, rich("\n".join(sources)) if sources else "")
            item.setSelected(state.name in selected)
        self.tree.doItemsLayout()
        self.tree.verticalScrollBar().setValue(scrolled)

    def _enable(self) -> None:
        places, is_free = self._selected, self._shown.role == "states"
        last = sum(state.name != GAP_STATE for state in self._states) - 1
        is_movable = is_free and len(places) == 1 and places[0] <= last
        self.rename.setEnabled(len(places) == 1)
        self.merge.setEnabled(is_free and len(places) > 1)
        renamed = set(self._options.renames.values())
        self.restore.setEnabled(any(self._states[at].name in renamed for at in places))
        self.up.setEnabled(is_movable and places[0] > 0)
        self.down.setEnabled(is_movable and places[0] < last)

    def _start_renaming(self) -> None:
        for item in self.tree.selectedItems()[:1]:
            self.tree.editItem(item, _NAME)

    def _rename(self) -> None:
        for place, state in enumerate(self._states):
            item = self.tree.topLevelItem(place)
            if item and (name := item.text(_NAME).strip()) != state.name:
                item.setText(_NAME, name or state.name)
                if name:
                    self._give_name([place], name)
                return

    def _merge(self) -> None:
        self._give_name(self._selected, " or ".join(self._states[at].name for at in self._selected))

    def _give_name(self, places: Sequence[int], name: str) -> None:
        """Rename states. Several become one, in the place of the first."""
        old = [self._states[place] for place in places]
        names = {state.name for state in old}
        renames = {text: name if to in names else to for text, to in self._options.renames.items()}
        renames |= {text: name for state in old for text in state.sources}
        states = [replace(s, name=name) if s.name in names else s for s in self._states]
        self._fill(states, [name])
        self._change(renames=renames, **self._order())

    def _restore(self) -> None:
        names = {self._states[place].name for place in self._selected}
        options = self._options
        self._change(
            renames={text: to for text, to in options.renames.items() if to not in names},
            order=tuple(state for state in options.order if state not in names),
        )

    def _move(self, step: int) -> None:
        (place,), states = self._selected, list(self._states)
        states.insert(place + step, states.pop(place))
        self._fill(states, [states[place + step].name])
        self.tree.scrollToItem(self.tree.selectedItems()[0])
        self._change(**self._order())

    def _order(self) -> dict[str, tuple[str, ...]]:
        """The option that keeps the list's order. Bins have an order of their own."""
        names = tuple(state.name for state in self._states if state.name != GAP_STATE)
        return {"order": names} if self._shown.role == "states" else {}
