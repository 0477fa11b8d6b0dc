"""The dialog that shows how to type a statement."""

from PySide6.QtWidgets import QGridLayout, QWidget

from bandoler_gui.knowledge.language.grammar import FORMS
from bandoler_gui.ui.widgets.controls import button, label
from bandoler_gui.ui.widgets.dialogs import Dialog
from bandoler_gui.ui.widgets.layouts import column, row, scroll_area

EXAMPLE_SENTENCES = {
    "A causes B and C": "An arc to each: A acts on them directly",
    "A leads to B": "A acts on B, directly or through other variables",
    "A does not cause B": "No effect at all, even through other variables",
    "A is not a direct cause of B": "No arc, but A may act through other variables",
    "A and B are directly linked": "An arc, one way or the other",
    "A is unrelated to B": "No arc either way. They may still go together through others",
    "A comes before B, then C": "Nothing later may cause anything earlier",
    "A has no causes": "Nothing in the table acts on A",
    "A and B share a hidden cause": "Something that is not in the table acts on both",
    "A causes B (70% likely)": "A belief, which enough rows can overrule",
    "A is left out": "The column takes no part",
}
_OPENING = (
    "Put your own columns' names for A, B and C, and press Enter. While you type, the line above "
    "shows how you are understood. The sentences in the Knowledge list can be typed too."
)
_AROUND_ANY = (
    'Around any of them: off fact require A -> B from 500 until 5000 because "Seen in trials"',
    "Where a form shows A, a list, a wildcard such as Lab* or a group such as @Habits will do.",
)


class TypingHelp(Dialog):
    """Plain sentences with their meanings, and then the keyword forms. It stays open for typing."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "How to type statements")
        grid = QGridLayout()
        grid.setHorizontalSpacing(24)
        grid.setColumnStretch(1, 1)
        for place, (sentence, meaning) in enumerate(EXAMPLE_SENTENCES.items()):
            grid.addWidget(label(sentence, wrap=False), place, 0)
            grid.addWidget(label(meaning, "muted"), place, 1)
        forms = column(*map(label, FORMS.values()), spacing=4)
        content = column(
            label("In plain sentences", "heading"),
            label(_OPENING, "muted"),
            grid,
            label("In keywords, as files keep them", "heading"),
            forms,
            *(label(text, "muted") for text in _AROUND_ANY),
            None,
            margin=16,
            spacing=12,
        )
        area = scroll_area(content)
        area.setAccessibleName("How to type statements")
        self.setLayout(column(area, row(None, button("Close", self.accept)), margin=12))
        self.resize(700, 560)
