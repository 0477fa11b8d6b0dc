"""The page that is shown while no study is open."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QProgressBar, QPushButton, QWidget

from bandoler_gui.ui.actions import Actions
from bandoler_gui.ui.icons import icon
from bandoler_gui.ui.projects.resume_panel import ResumePanel
from bandoler_gui.ui.remote_study import RemoteStudy
from bandoler_gui.ui.text import label
from bandoler_gui.ui.theme import THEME
from bandoler_gui.ui.widgets import Panel, button, column, row, scrolling

_STEPS = (
    ("1  Watch", "The network takes shape as the rows are read."),
    ("2  Say what you know", "Pause at any time, and draw or type what causes what."),
    ("3  Settle differences", "When the data disagree with you, see why, and decide."),
)


class StartPage(QWidget):
    def __init__(self, study: RemoteStudy, actions: Actions, resume: ResumePanel) -> None:
        super().__init__()
        self._study = study
        self.resume = resume
        self.open = button("Open a table or project…", actions["open"].trigger, "primary")
        self.example = button("Try the example", actions["example"].trigger, "primary")
        self.cancel = button("Cancel", actions["close"].trigger)
        self._busy_text = label(wrap=False)
        self._busy = self._busy_row()

        own = _card(
            "table",
            "Your own data",
            "Open or drop a table, such as CSV or Excel, with a row for each case. Networks "
            "from other tools open for viewing.",
            self.open,
        )
        example = _card(
            "network",
            "Chest clinic (synthetic)",
            "Invented patients, and a few statements about them. One statement is wrong: "
            "see how the data point it out.",
            self.example,
        )
        steps = row(spacing=24)
        for title, text in _STEPS:
            steps.addLayout(
                column(label(title, "heading"), label(text, "muted"), None, spacing=4), 1
            )
        lead = label("Build a Bayesian network from your data and what you know.", "lead")
        content = QWidget()
        content.setFixedWidth(760)
        heading = column(label("BANDOLER", "brand"), lead, spacing=4)
        cards = row(own, example, spacing=20)
        content.setLayout(column(heading, resume, cards, steps, spacing=20))
        page = QWidget()
        page.setLayout(column(None, row(None, content, None), None, margin=16))
        self._busy.setFixedWidth(760)
        area = scrolling(page)
        area.setProperty("look", "")
        layout = column(area, row(None, self._busy, None), spacing=0)
        layout.setContentsMargins(0, 0, 0, 16)
        self.setLayout(layout)
        study.changed.connect(self._follow)

    def _busy_row(self) -> QWidget:
        bar = QProgressBar(minimum=0, maximum=0, textVisible=False)
        bar.setFixedHeight(6)
        busy = QWidget()
        patience = label("The very first start can take a minute; later ones are quick.", "muted")
        progress = row(self._busy_text, bar, self.cancel, spacing=16)
        busy.setLayout(column(progress, patience, spacing=0))
        policy = busy.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        busy.setSizePolicy(policy)
        busy.hide()
        return busy

    def _follow(self) -> None:
        self._busy.setVisible(self._study.is_opening)
        self._busy_text.setText(f"{self._study.activity.busy or 'Getting ready'}…")


def _card(icon_name: str, title: str, text: str, action: QPushButton) -> QWidget:
    emblem = QLabel()
    emblem.setPixmap(icon(icon_name, THEME.accent).pixmap(36, 36))
    body = label(text, "muted")
    body.setAlignment(Qt.AlignmentFlag.AlignTop)
    action.setMinimumHeight(34)
    card = Panel("card")
    card.setFixedWidth(370)
    card.setLayout(column(emblem, label(title, "title"), body, action, margin=24, spacing=12))
    return card
