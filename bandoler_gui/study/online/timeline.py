"""The history of a study, in a bounded number of points however long it runs."""

from collections.abc import Iterable
from dataclasses import replace

from bandoler_gui.dialogue.prompts import NamedArc
from bandoler_gui.study.renaming import Renaming
from bandoler_gui.study.snapshot import Mark, Moment, structures
from bandoler_gui.support.cache_checkpoint import copy_state
from bandoler_gui.support.phrases import counted

_MOST_MOMENTS = 600
# So many of a learner's events are all marked, and then one each time the rows grow by this factor.
_ALL_MARKED, _GROWTH = 100, 1.1


class Timeline:
    """The moments and marks that the window plots against the rows."""

    STATE_FIELDS = ("_spacing", "_loss", "_predicted", "_marked", "_unmarked", "_last_marked")

    def __init__(self, moments: Iterable[Moment] = (), marks: Iterable[Mark] = ()) -> None:
        self.moments, self.marks = list(moments), list(marks)
        # The arcs of the last moment.
        self._arcs = [frozenset(), *structures(self.moments)][-1]
        self._spacing = 0
        # Of the predictions since the last moment.
        self._loss, self._predicted = 0.0, 0
        # The learner's events: how many were marked, how many skipped since, and the last's row.
        self._marked = self._unmarked = self._last_marked = 0

    @property
    def _last_row(self) -> int:
        return self.moments[-1].rows if self.moments else 0

    def mark_events(self, events: list[str], rows: int) -> None:
        """Mark what a learner has done, thinned so that a long stream leaves few marks."""
        for text in events:
            if self._marked >= _ALL_MARKED and rows < _GROWTH * self._last_marked:
                self._unmarked += 1
                continue
            since = f", after {counted(self._unmarked, 'other')} since row {self._last_marked:,}"
            self.marks.append(Mark(rows, "revision", text + since * bool(self._unmarked)))
            self._marked, self._unmarked, self._last_marked = self._marked + 1, 0, rows

    def renamed(self, renaming: Renaming) -> "Timeline":
        """A copy, under the variables' new names."""
        other = Timeline(map(renaming.moment, self.moments), map(renaming.mark, self.marks))
        copy_state(self, other)
        return other

    def add_loss(self, nats: float, rows: int) -> None:
        """Add the log-loss of predicting some rows before they were learned."""
        self._loss += nats
        self._predicted += rows

    def is_due(self, rows: int) -> bool:
        """Whether enough rows have come for another moment."""
        return rows - self._last_row >= max(self._spacing, 1)

    def record(self, rows: int, score_per_row: float, arcs: frozenset[NamedArc]) -> None:
        """Add a moment; or, with no new rows, bring the last one up to date."""
        is_new = rows != self._last_row
        if not (self._predicted if is_new else self.moments):
            return
        changes = (
            ((), ()) if arcs is self._arcs else (_less(arcs, self._arcs), _less(self._arcs, arcs))
        )
        loss = self._loss / self._predicted if is_new else self.moments[-1].log_loss
        moment, self._arcs = Moment(rows, loss, score_per_row, len(arcs), *changes), arcs
        if not is_new:
            self.moments[-1] = _joined(self.moments[-1], moment)
            return
        self.moments.append(moment)
        self._loss, self._predicted = 0.0, 0
        if len(self.moments) == _MOST_MOMENTS:
            self._halve()

    def _halve(self) -> None:
        merged: list[Moment] = []
        for first, second in zip(self.moments[::2], self.moments[1::2], strict=True):
            start = merged[-1].rows if merged else 0
            early, late = first.rows - start, second.rows - first.rows
            loss = first.log_loss * early + second.log_loss * late
            merged.append(replace(_joined(first, second), log_loss=loss / (second.rows - start)))
        self.moments = merged
        self._spacing = self._last_row // len(merged)


def _joined(first: Moment, second: Moment) -> Moment:
    """The second, with the changes of both."""
    gained, lost = (*first.gained, *second.gained), (*first.lost, *second.lost)
    return replace(second, gained=_less(gained, lost), lost=_less(lost, gained))


def _less(arcs: Iterable[NamedArc], others: Iterable[NamedArc]) -> tuple[NamedArc, ...]:
    return tuple(sorted(set(arcs).difference(others)))
