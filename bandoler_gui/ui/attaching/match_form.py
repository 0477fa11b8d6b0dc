"""The choices for one variable: its column, and the state that each value stands for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import isfinite, isnan
from typing import Any

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from bandoler_gui.data.matching.guessing import match_column
from bandoler_gui.data.matching.matching import Match, Matching
from bandoler_gui.data.matching.notes import bin_rows, doubts_of
from bandoler_gui.data.matching.survey import ColumnSurvey, Survey, Value
from bandoler_gui.data.matching.values import Target
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted, listed, rounded
from bandoler_gui.ui.importing.fields import ChoiceField, TextField
from bandoler_gui.ui.modelling.cuts_text import bin_titles, format_cuts, parse_cuts
from bandoler_gui.ui.widgets.controls import TextLabel, configure, label, side_button
from bandoler_gui.ui.widgets.layouts import Stretch, column, group, row
from bandoler_gui.ui.widgets.text import one_line, shorten

_MOST_LISTED = 60
# A column with more numbers than this is cut into bins, and not matched number by number.
_MOST_CODES = 12
_LATENT = (
    "With no column it is latent: it stays in the model, and is inferred from the other variables."
)
_CUTS_TIP = "A number at a cut belongs to the bin above. With > before the cut, to the bin below."


class _Choice(ChoiceField):
    """A drop-down list that the wheel scrolls past, where it would silently change a match."""

    def __init__(self, name: str, chosen: Callable[[str | None], None]) -> None:
        super().__init__({}, chosen, guesses=False)
        self.setAccessibleName(name)
        self.setMaxVisibleItems(20)
        self.setStyleSheet("QComboBox { combobox-popup: 0; }")

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class MatchForm(QWidget):
    """The form for one variable. `change` is called with its corrected `Match`."""

    def __init__(self, change: Callable[[Match], None]) -> None:
        super().__init__()
        self._change = change
        self._shown: tuple[Target, Match, Survey] | None = None
        self._columns: list[str] = []
        self._heading, self._about = label(look="title"), label(look="muted")
        self.column = _Choice("Column", self._choose_column)
        self.doubts, self._remark = TextLabel("error"), TextLabel("muted")
        self.cuts = configure(TextField(self._type_cuts), "Cuts", tip=_CUTS_TIP)
        self._span = label(look="muted")
        self.use_ranges = side_button("Use the states' own ranges", self._use_ranges, "link")
        cuts = row(label("Cut at", wrap=False), self.cuts)
        self._numbers = group(column(self._span, cuts, row(self.use_ranges, None), spacing=4))
        # The list of states beside each value or bin, by its title.
        self.states: dict[str, _Choice] = {}
        self._listed: object = None
        self._values = QWidget()
        self._holder = column(self._values)
        source = row(label("Column", wrap=False), Stretch(self.column))
        title = column(self._heading, self._about, spacing=2)
        parts = (title, source, self.doubts, self._numbers, self._holder, self._remark, None)
        self.setLayout(column(*parts, margin=14, spacing=10))

    def commit(self) -> bool:
        """Take any cuts that are being typed. If they are no numbers, say so and return False."""
        self.cuts.commit()
        return self._parsed(self.cuts.text()) is not None

    def show_match(self, target: Target, matching: Matching, survey: Survey) -> None:
        name, match = target.variable.name, matching.of(target.variable.name)
        taken = {m.column: m.variable for m in matching.matches if m is not match}
        if self._shown is None or (self._shown[0], self._shown[2]) != (target, survey):
            self.cuts.setModified(False)
            # Free columns come first. The order then holds, so that the arrow keys can follow it.
            self._columns = sorted(survey.columns, key=taken.__contains__)
        self._shown = target, match, survey
        self._heading.setText(target.label or name)
        called = f"Named {name}. " if target.label not in ("", name) else ""
        self._about.setText(f"{called}States: {listed(match.states)}.")
        titles = {c: f"{c}  (now for {taken[c]})" if c in taken else c for c in self._columns}
        self.column.texts = {None: "No column (latent)"} | titles
        self.column.show_value(match.column)
        self.doubts.say(doubts_of(match, survey))
        source = None if match.column is None else survey.columns[match.column]
        self._show_numbers(target, match, source)
        self._show_values(target, match, source)

    def _show_numbers(self, target: Target, match: Match, source: ColumnSurvey | None) -> None:
        # Two numbers are codes, which the list of values deals with.
        is_measured = source is not None and len(source.distinct_numbers) > 2
        self._numbers.setVisible(is_measured or bool(match.cuts))
        if source is not None and len(source.numbers):
            span = f"{rounded(source.numbers.min())} to {rounded(source.numbers.max())}"
            self._span.setText(f"The column's numbers run from {span}.")
        self.cuts.setPlaceholderText(f"{counted(len(match.states) - 1, 'number')}, with commas")
        self.cuts.show_text(format_cuts(match.cuts))
        self.use_ranges.setVisible(target.bins is not None and target.bins.cuts != match.cuts)

    def _show_values(self, target: Target, match: Match, source: ColumnSurvey | None) -> None:
        values = _listed_values(match, source) if source else []
        held = bin_rows(match, source) if source else []
        lines = [
            (title, held[place], match.bins[place], partial(self._choose_bin, place))
            for place, title in enumerate(bin_titles(match.cuts))
        ]
        lines += [
            (v.text, v.rows, match.state_of(v.text, v.number), partial(self._choose_value, v.text))
            for v in values[:_MOST_LISTED]
        ]
        # The lists are kept while only their choices change, and so keep the keyboard's focus.
        if (listing := (target, source, match.cuts)) != self._listed:
            self._listed = listing
            self._list_values([(title, rows, chosen) for title, rows, _, chosen in lines])
        titles = {state: target.state_labels.get(state) or state for state in match.states}
        for title, _, state, _ in lines:
            self.states[title].texts = {None: "None: a missing value"} | titles
            self.states[title].show_value(state)
        is_cut_short = len(values) > _MOST_LISTED
        shortened = f"Only the {_MOST_LISTED} commonest values are listed." if is_cut_short else ""
        self._remark.say(_LATENT if source is None else shortened)

    def _list_values(self, lines: list[tuple[str, int, Callable[..., None]]]) -> None:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(16)
        grid.setColumnStretch(2, 1)
        for place, heading in enumerate(("Value", "Rows", "State") if lines else ()):
            grid.addWidget(label(heading, "heading", wrap=False), 0, place)
        self.states = {}
        for line, (title, rows, chosen) in enumerate(lines, start=1):
            self.states[title] = _Choice(f"The state of {title}", chosen)
            value = configure(label(shorten(one_line(title), 24), wrap=False), tip=title)
            parts = (value, label(f"{rows:,}", "muted", wrap=False), self.states[title])
            for place, part in enumerate(parts):
                grid.addWidget(part, line, place)
        old, self._values = self._values, group(grid)
        self._holder.replaceWidget(old, self._values)
        old.hide()
        old.deleteLater()

    def _correct(self, **changes: Any) -> None:  # noqa: ANN401
        """Change the match that is shown. The guess's remark on it no longer holds."""
        if self._shown:
            self._change(replace(self._shown[1], remark="", **changes))

    def _choose_column(self, name: str | None) -> None:
        if self._shown and name != self._shown[1].column:
            self._change(match_column(self._shown[0], name, self._shown[2]))

    def _choose_value(self, text: str, state: str | None) -> None:
        if self._shown:
            self._correct(values={**self._shown[1].values, text: state})

    def _choose_bin(self, place: int, state: str | None) -> None:
        if self._shown:
            bins = self._shown[1].bins
            self._correct(bins=(*bins[:place], state, *bins[place + 1 :]))

    def _parsed(self, text: str) -> tuple[float, ...] | None:
        try:
            return tuple(sorted({*parse_cuts(text)}))
        except BandolerError as error:
            self.doubts.say(str(error))
            return None

    def _type_cuts(self, text: str) -> None:
        if self._shown is None or (cuts := self._parsed(text)) is None:
            return
        target, match, _ = self._shown
        if len(cuts) == len(match.cuts):
            self._cut(cuts, match.bins)
        elif cuts and len(target.rising_states) == len(cuts) + 1:
            self._cut(cuts, target.rising_states)
        else:
            self._cut(cuts, (None,) * (len(cuts) + 1) if cuts else ())

    def _use_ranges(self) -> None:
        if self._shown and (bins := self._shown[0].bins):
            self._cut(bins.cuts, bins.states)

    def _cut(self, cuts: tuple[float, ...], bins: tuple[str | None, ...]) -> None:
        """Let the bins decide every number, which the values listed one by one would overrule."""
        if self._shown and (name := self._shown[1].column) is not None:
            _, match, survey = self._shown
            numbers = {v.text for v in survey.columns[name].values if isfinite(v.number)}
            words = {text: s for text, s in match.values.items() if not (cuts and text in numbers)}
            self._correct(values=words, cuts=cuts, bins=bins)


def _listed_values(match: Match, source: ColumnSurvey) -> list[Value]:
    """The values to match one by one: any codes in order, and then the words, commonest first."""
    words = [value for value in source.values if isnan(value.number)]
    if match.cuts or len(source.distinct_numbers) > max(_MOST_CODES, len(match.states)):
        return words
    codes = [value for value in source.values if isfinite(value.number)]
    return [*sorted(codes, key=lambda value: value.number), *words]
