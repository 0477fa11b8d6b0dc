"""What a model's author wrote and drew around its probabilities: labels, comments and colours."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bandoler_gui.support.arrays import Point

COLOUR = re.compile(r"#[0-9a-fA-F]{6}")

# Another tool's own settings, such as a font, as pairs of a key and a value. A key starts with its
# format's name. They mean nothing here, and are written back when a file of that format is saved.
Details = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Annotation:
    """The words and the look of one variable. An empty field was never given."""

    # Shown in place of the variable's name.
    label: str = ""
    comment: str = ""
    # The fill, as "#rrggbb".
    colour: str = ""
    # The name of the `Submodel` that it is drawn in.
    submodel: str = ""
    # One for each state, or none at all.
    state_labels: tuple[str, ...] = ()
    details: Details = ()

    def title(self, name: str) -> str:
        """What a drawing calls the variable of this name: the label on one line, or the name."""
        return " ".join(self.label.split()) or name

    def heading(self, name: str) -> str:
        """The title, and after it the name if that differs."""
        return name if self.title(name) == name else f"{self.title(name)} ({name})"

    def state_titles(self, states: Sequence[str]) -> tuple[str, ...]:
        """What a drawing calls the variable's states."""
        labels = self.state_labels if len(self.state_labels) == len(states) else states
        return tuple(label or state for label, state in zip(labels, states, strict=True))


@dataclass(frozen=True)
class Submodel:
    """A group of variables that GeNIe draws as one box, which opens onto a sheet of its own."""

    name: str
    annotation: Annotation = Annotation()
    # The centre of its box, on the sheet that holds it.
    position: Point | None = None
    # All sheets share our one canvas, on which this one lies so many pixels down.
    offset: float = 0.0


@dataclass(frozen=True)
class TextBox:
    """Free text in a drawing, which is its annotation's label."""

    annotation: Annotation
    # Its centre, on the sheet that holds it.
    position: Point | None = None


@dataclass(frozen=True)
class Sheet:
    """The annotations that belong to the whole network, and to no one variable."""

    comment: str = ""
    # Each comes after the submodel that holds it.
    submodels: tuple[Submodel, ...] = ()
    text_boxes: tuple[TextBox, ...] = ()
    details: Details = ()

    @property
    def boxes(self) -> tuple[Submodel | TextBox, ...]:
        """All that is drawn beside the variables."""
        return (*self.submodels, *self.text_boxes)
