"""Adds, renames and deletes on the canvas, and offers those edits in its menus."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QMenu

from bandoler_gui.drawing.boxes import NODE_HEIGHT
from bandoler_gui.network.edits import AddArc, Annotate, DeleteArc, RenameVariable, ReverseArc
from bandoler_gui.network.network import Network
from bandoler_gui.support.phrases import counted
from bandoler_gui.ui.canvas.camera import Camera
from bandoler_gui.ui.canvas.items.node_item import rect_of
from bandoler_gui.ui.canvas.menus import subject_of
from bandoler_gui.ui.canvas.name_editor import NameEditor
from bandoler_gui.ui.modelling.model_actions import ModelActions
from bandoler_gui.ui.widgets.text import caption, shorten

# The room for a variable that is added without a place being pointed at.
_ROOM = QRectF(-85, -45, 170, 90)


class CanvasEditing:
    """The canvas's edits. Any study's variables can be renamed, and the rest need a model."""

    def __init__(self, view: Camera, actions: ModelActions) -> None:
        self._view, self._scene = view, view.network
        self._actions, self._study = actions, actions.study
        self.name_editor = NameEditor(view)
        self._study.replaced.connect(self.name_editor.cancel)
        actions.renamed.connect(lambda names: self._scene.layout_state.rename(names))

    @property
    def model(self) -> Network | None:
        """The study's model, if it has one that can be edited now."""
        return self._study.model if self._study.editable else None

    def add(self, centre: QPointF | None = None) -> None:
        """Ask for a new variable's name at a point of the scene, or in some free room."""
        if self.model is not None:
            self.name_editor.commit()
            centre = self._free_room() if centre is None else centre
            self.name_editor.begin(centre, self._actions.unused_name(), partial(self._add, centre))

    def rename(self, name: str) -> None:
        """Ask for what a variable shows: its label if it has one, and otherwise its name."""
        if self._actions.can_edit(name) and (box := self._scene.boxes.get(name)):
            title = QPointF(box.x, box.y - (box.height - NODE_HEIGHT) / 2)
            shown = self.model.label(name) if self.model else name
            self.name_editor.begin(title, shown, partial(self._rename, name))

    def delete(self, names: Sequence[str], *, as_arc: bool) -> None:
        """Delete these variables, or the arc between the two."""
        if self.model is None or not names:
            return
        if not as_arc:
            self._actions.delete_variables(names)
        elif arc := _arc_between(self.model, names):
            self._study.send(DeleteArc(*arc))

    def offer_for_variable(self, menu: QMenu, name: str, chosen: Sequence[str]) -> None:
        """Add the entries for a right-click on a variable, given the selection."""
        entry, model = partial(_add_entry, menu), self.model
        entry(f"Rename {name}", partial(self.rename, name))
        parts = "name, states and comment" if model else "name, states or cuts"
        entry(f"Edit its {parts}…", partial(self._actions.edit_variable, name))
        if model:
            entry("Type its probabilities", partial(self._actions.table_wanted.emit, name))
            names = chosen if name in chosen else (name,)
            what = name if len(names) == 1 else f"these {counted(len(names), 'variable')}"
            entry(f"Delete {what}", partial(self._actions.delete_variables, names))
        if len(pair := subject_of(chosen, name)) == 2:
            menu.addSeparator()
            self.offer_for_pair(menu, *pair)

    def offer_for_pair(self, menu: QMenu, first: str, second: str) -> None:
        if self.model:
            arc = _arc_between(self.model, (first, second))
            either_way = (AddArc(first, second), AddArc(second, first))
            for edit in (ReverseArc(*arc), DeleteArc(*arc)) if arc else either_way:
                _add_entry(menu, edit.description, partial(self._study.send, edit))

    def offer_for_point(self, menu: QMenu, point: QPointF) -> None:
        if self.model:
            _add_entry(menu, "Add a variable here", partial(self.add, point))

    def _add(self, centre: QPointF, name: str) -> None:
        position = self._scene.position_for(centre)
        if name not in self._scene.nodes:
            self._scene.layout_state.reserve(name, position)
        # Fitting the view would take the new variable from under the pointer.
        self._view.hold_still()
        self._actions.add_variable(name, position)

    def _rename(self, name: str, new: str) -> None:
        model = self.model
        if model and name in model.names and (own := model.annotation(name)).label:
            if new != own.label:
                self._study.send(Annotate(name, replace(own, label=new)))
        elif new != name:
            self._study.send(RenameVariable(name, new))

    def _free_room(self) -> QPointF:
        """The middle of the free room that is nearest the middle of the view."""
        area, taken = self._view.visible_area, list(map(rect_of, self._scene.boxes.values()))
        steps = sorted(product(range(-6, 7), repeat=2), key=lambda s: s[0] ** 2 + s[1] ** 2)
        points = (area.center() + QPointF(x * _ROOM.width(), y * _ROOM.height()) for x, y in steps)
        rooms = (_ROOM.translated(point) for point in points)
        free = (it for it in rooms if area.contains(it) and not any(map(it.intersects, taken)))
        return next(free, area).center()


def _arc_between(model: Network, names: Sequence[str]) -> tuple[str, str] | None:
    return next((arc for arc in model.arcs if set(arc) == set(names)), None)


def _add_entry(menu: QMenu, text: str, on_choice: Callable[[], object]) -> None:
    menu.addAction(caption(shorten(text, 100))).triggered.connect(lambda: on_choice())
