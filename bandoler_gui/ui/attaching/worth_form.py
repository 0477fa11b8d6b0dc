"""The choice of how many rows a model's probabilities are worth."""

from PySide6.QtWidgets import QDoubleSpinBox, QRadioButton, QWidget

from bandoler_gui.ui.widgets.controls import configure, label
from bandoler_gui.ui.widgets.layouts import row

_SUGGESTED, _MOST = 100, 1e9
_ESTIMATED = "A table that the rows bear out barely moves, and one that they dispute gives way."
_STATED = "The model counts as so many earlier cases. With as many new rows, they meet halfway."


class WorthForm(QWidget):
    """Two options: to estimate the worth from the rows, or to state it."""

    def __init__(self, worth: float | None) -> None:
        super().__init__()
        self.estimated = configure(QRadioButton("What the rows suggest"), tip=_ESTIMATED)
        self.stated = configure(QRadioButton("As much as"), tip=_STATED)
        self.rows = configure(QDoubleSpinBox(), "The model's worth in rows", tip=_STATED)
        self.rows.setDecimals(0 if worth is None or worth.is_integer() else 2)
        self.rows.setRange(1 if worth is None else min(worth, 1), _MOST)
        self.rows.setSuffix(" rows")
        self.rows.setValue(_SUGGESTED if worth is None else worth)
        self.rows.valueChanged.connect(lambda _: self.stated.setChecked(True))
        title = label("The model's probabilities are worth", "heading", wrap=False)
        self.setLayout(row(title, self.estimated, self.stated, self.rows, None, spacing=12))
        (self.estimated if worth is None else self.stated).setChecked(True)

    @property
    def worth(self) -> float | None:
        """The rows, or None if they are to be estimated."""
        return self.rows.value() if self.stated.isChecked() else None
