"""What the expert is looking at, shared by the canvas and the panels."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QObject, Signal

from bandoler_gui.dialogue.prompts import Prompt
from bandoler_gui.ui.state.displays import Bars, Neighbourhood, Overlay, Past


class Focus(QObject):
    """The selection, and whatever the canvas shows on top of the network."""

    # The selection or the prompt changed.
    changed = Signal()
    # The selection was made away from the canvas, which should bring it into view.
    sought = Signal()
    # The past, the overlay, the paths, the bars or the neighbourhood changed.
    redisplayed = Signal()
    # With a variable, one of its states, and whether Shift was held.
    state_clicked = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # The selected variables, in the order in which they were chosen.
        self.names: tuple[str, ...] = ()
        # The prompt whose place is lit on the canvas.
        self.prompt: Prompt | None = None
        self.past: Past | None = None
        self.overlay: Overlay | None = None
        self.paths: tuple[tuple[str, ...], ...] = ()
        self.bars: Bars | None = None
        self.neighbourhood: Neighbourhood | None = None

    def select(self, *names: str) -> None:
        if names != self.names:
            self.names = names
            self.changed.emit()

    def seek(self, *names: str) -> None:
        """Select variables, and have the canvas bring them into view."""
        self.select(*names)
        self.sought.emit()

    def toggle(self, name: str) -> None:
        others = tuple(other for other in self.names if other != name)
        self.select(*(others if name in self.names else (*others, name)))

    def show_prompt(self, prompt: Prompt | None) -> None:
        old, new = (p and (p, p.would_add, p.would_remove) for p in (self.prompt, prompt))
        if new != old:
            self.prompt = prompt
            self.changed.emit()

    def show_past(self, past: Past | None) -> None:
        """Draw an earlier network's arcs. None goes back to the present."""
        if past != self.past:
            self.past = past
            self.redisplayed.emit()

    def show_present(self) -> None:
        """Show the present network, with no other in its place or over it."""
        self.show_overlay(None)
        self.show_past(None)

    def show_overlay(self, overlay: Overlay | None) -> None:
        """Mark how another network differs from this one. None takes the marks away."""
        if overlay != self.overlay:
            self.overlay = overlay
            self.redisplayed.emit()

    def show_paths(self, paths: Iterable[Sequence[str]]) -> None:
        """Bring out these chains of variables, whichever way their arcs point."""
        if (chains := tuple(map(tuple, paths))) != self.paths:
            self.paths = chains
            self.redisplayed.emit()

    def show_bars(self, bars: Bars | None) -> None:
        """Show a distribution in each variable. None goes back to names alone."""
        if bars is not self.bars:
            self.bars = bars
            self.redisplayed.emit()

    def narrow(self, neighbourhood: Neighbourhood | None) -> None:
        """Show only this neighbourhood. None shows all variables."""
        if neighbourhood != self.neighbourhood:
            self.neighbourhood = neighbourhood
            self.redisplayed.emit()

    def clear(self) -> None:
        self.overlay, self.paths, self.bars, self.neighbourhood = None, (), None, None
        self.past = None
        self.select()
        self.redisplayed.emit()
