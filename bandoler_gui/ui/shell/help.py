"""The Help menu's list of keys and gestures."""

from PySide6.QtWidgets import QGridLayout, QWidget

from bandoler_gui.ui.state.actions import SPECS, shortcut_text
from bandoler_gui.ui.widgets.controls import button, label
from bandoler_gui.ui.widgets.dialogs import Dialog
from bandoler_gui.ui.widgets.layouts import column, row, scroll_area

_ON_THE_CANVAS = (
    ("Arrow keys", "Select the next variable that way"),
    ("Shift+arrow, Shift+click", "Add a variable to the selection"),
    ("Shift+drag", "Select the variables in a box"),
    ("Ctrl+arrow", "Move the selected variables, and pin them"),
    ("Enter, right-click", "All that you can say of the selection"),
    ("Drag onto a variable", "Require an arc, or add it to the model"),
    ("Drag the background", "Pan"),
    ("Wheel, pinch", "Zoom"),
    ("Double-click a variable", "Rename it, or zoom in until it can be read"),
    ("Double-click the background", "Add a variable to the model"),
    ("Delete", "Delete the model's selected variables or arc"),
    ("Click a bar, 1 to 8", "Observe that state"),
    ("Shift+click a bar, Alt+1 to 8", "Set that state (do)"),
    ("Esc", "Cancel a drag, or leave a view or selection"),
)


class KeysDialog(Dialog):
    """The dialog that lists the keyboard shortcuts and the canvas's gestures."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Keys and gestures")
        anywhere = [(shortcut_text(spec), spec.plain_text) for spec in SPECS.values() if spec.keys]
        lists = row(margin=16, spacing=32)
        for title, lines in (("Anywhere", anywhere), ("On the network", _ON_THE_CANVAS)):
            grid = QGridLayout()
            grid.setHorizontalSpacing(16)
            for place, (keys, text) in enumerate(lines):
                grid.addWidget(label(keys, "muted", wrap=False), place, 0)
                grid.addWidget(label(text, wrap=False), place, 1)
            lists.addLayout(column(label(title, "heading"), grid, None))
        area = scroll_area(lists)
        area.setAccessibleName("Keys and gestures")
        self.setLayout(column(area, row(None, button("Close", self.accept)), margin=12))
        self.resize(lists.sizeHint().width() + 50, 560)
