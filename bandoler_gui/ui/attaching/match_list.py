"""The list of a model's variables, each with its column and how its values fare."""

from collections.abc import Mapping

from PySide6.QtGui import QColor

from bandoler_gui.data.matching.matching import Match, Matching
from bandoler_gui.data.matching.notes import Tally, doubts_of
from bandoler_gui.data.matching.survey import Survey
from bandoler_gui.data.matching.values import Target
from bandoler_gui.support.phrases import counted
from bandoler_gui.ui.widgets.figure_table import FigureTable
from bandoler_gui.ui.widgets.theme import THEME

_COLUMNS = {
    "Variable": "A variable of the model.",
    "Column": "The column of the table that records it.",
    "Values": "Whether the column's values stand for the variable's states.",
}


class MatchList(FigureTable):
    """The table of matches. Those that want a look come first, and then keep their places."""

    def __init__(self) -> None:
        super().__init__("Variables and their columns", _COLUMNS, range(len(_COLUMNS)))
        self.names: list[str] = []

    @property
    def current(self) -> str | None:
        """The variable that is selected."""
        return None if self.chosen is None else self.names[self.chosen]

    def sort_by_need(self, matching: Matching, survey: Survey) -> None:
        def need(match: Match) -> tuple[bool, bool, bool]:
            is_plain = match.column == match.variable
            return not doubts_of(match, survey), match.is_observed, is_plain

        self.clearSelection()
        self.names = [match.variable for match in sorted(matching.matches, key=need)]

    def show_matching(
        self, targets: Mapping[str, Target], matching: Matching, survey: Survey
    ) -> None:
        matches = {match.variable: match for match in matching.matches}
        standings = [_standing(matches[name], survey) for name in self.names]
        self.fill(
            [
                (targets[name].label or name, matches[name].column or "—", words)
                for name, (words, _) in zip(self.names, standings, strict=True)
            ]
        )
        for line, (_, colour) in enumerate(standings):
            if cell := self.item(line, 2):
                cell.setForeground(QColor(colour))
        if self.chosen is None:
            self.selectRow(0)


def _standing(match: Match, survey: Survey) -> tuple[str, str]:
    """How a match stands, in a few words, and their colour."""
    if match.column is None:
        return ("⚠ Latent: which column?", THEME.warning) if match.remark else ("Latent", THEME.ink)
    if not match.is_observed:
        return "⚠ Latent until matched", THEME.warning
    tally = Tally.of(match, survey.columns[match.column])
    if tally.stray_rows:
        return f"⚠ {counted(tally.stray_rows, 'cell')} unmatched", THEME.warning
    if match.remark:
        return "⚠ Guessed: check it", THEME.warning
    if len(tally.unheld) == len(match.states) - 1:
        return "✓ All in one state", THEME.good
    return "✓ Numbers in ranges" if match.cuts else "✓ Matched", THEME.good
