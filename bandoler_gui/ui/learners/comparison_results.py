"""A comparison's figures, and the arcs in which the chosen learner differs from the first."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from bandoler_gui.study.comparison_types import FIGURES, Comparison, Outcome
from bandoler_gui.support.phrases import counted
from bandoler_gui.ui.widgets.controls import configure, label
from bandoler_gui.ui.widgets.figure_table import FigureTable
from bandoler_gui.ui.widgets.layouts import Stretch, column

_SCORE, _LOG_LOSS = 1, 2


class ComparisonResults(QWidget):
    """A table with a line for each learner, above the details of the selected one."""

    def __init__(self) -> None:
        super().__init__()
        self._comparison = Comparison("", 0, 0, ())
        self.table = FigureTable("Results", {"Learner": "", **FIGURES}, worded=(0,))
        self.summary = label(look="muted")
        self.details = configure(QPlainTextEdit(readOnly=True), "Differing arcs", look="boxed")
        self.setLayout(column(self.summary, Stretch(self.table, 5), Stretch(self.details, 3)))
        self.table.itemSelectionChanged.connect(self._explain)

    @property
    def chosen(self) -> Outcome | None:
        line, outcomes = self.table.chosen, self._comparison.outcomes
        return outcomes[line] if line is not None and line < len(outcomes) else None

    def show_comparison(self, comparison: Comparison) -> None:
        self.table.fill([])
        self._comparison, outcomes = comparison, comparison.outcomes
        lines = [[outcome.entrant.learner, *outcome.figures] for outcome in outcomes]
        refused = [[r.entrant.learner, "refused"] for r in comparison.refusals]
        self.table.fill(lines + refused)
        tested = [outcome for outcome in outcomes if outcome.log_loss is not None]
        for place, best in (
            (_SCORE, max(outcomes, key=lambda outcome: outcome.score, default=None)),
            (_LOG_LOSS, min(tested, key=lambda outcome: outcome.log_loss or 0, default=None)),
        ):
            for line, texts in enumerate(lines):
                if best is not None and texts[place] == best.figures[place - 1]:
                    self.table.embolden(line, place)
        learned, held = counted(comparison.learned_rows, "row"), comparison.tested_rows
        summary = f"Learned from {learned}, tested on {held:,}. The score is {comparison.score}."
        self.summary.setText(" ".join((summary, *comparison.notes)))
        self.table.selectRow(min(1, self.table.rowCount() - 1))

    def _explain(self) -> None:
        line, outcomes = self.table.chosen, self._comparison.outcomes
        if line is None:
            text = ""
        elif line >= len(outcomes):
            text = self._comparison.refusals[line - len(outcomes)].reason
        else:
            text = _differences(outcomes[line], outcomes[0])
        self.details.setPlainText(text)


def _differences(outcome: Outcome, first: Outcome) -> str:
    name, other = outcome.entrant.learner, first.entrant.learner
    if outcome is first:
        return f"The other learners’ arcs are set against those of {name}."
    kinds = {
        f"Missing: {other} has these links, and {name} does not.": outcome.missing,
        f"Extra: {name} has these links, and {other} does not.": outcome.extra,
        f"Turned: {other} has these the other way round.": outcome.turned,
    }
    parts = [
        "\n    ".join([heading, *(f"{parent} → {child}" for parent, child in arcs)])
        for heading, arcs in kinds.items()
        if arcs
    ]
    return "\n".join(parts) or f"{name} found the same arcs as {other}."
