"""The course of a study, in a bounded number of points however long it runs."""

from dataclasses import replace

from bandoler_gui.study.snapshot import Mark, Moment

_MOST_MOMENTS = 600


class Timeline:
    MEMORY = ("_spacing", "_loss", "_predicted")

    def __init__(self) -> None:
        self.moments: list[Moment] = []
        self.marks: list[Mark] = []
        self._spacing = 0
        # Of the predictions since the last moment.
        self._loss, self._predicted = 0.0, 0

    @property
    def _last_row(self) -> int:
        return self.moments[-1].rows if self.moments else 0

    def add_loss(self, nats: float, rows: int) -> None:
        self._loss += nats
        self._predicted += rows

    def is_due(self, rows: int) -> bool:
        return rows - self._last_row >= max(self._spacing, 1)

    def record(self, rows: int, score_per_row: float, arcs: int) -> None:
        """Add a moment; or, with no new rows, bring the last one up to date."""
        if rows == self._last_row:
            if self.moments:
                self.moments[-1] = replace(self.moments[-1], score_per_row=score_per_row, arcs=arcs)
            return
        if not self._predicted:
            return
        self.moments.append(Moment(rows, self._loss / self._predicted, score_per_row, arcs))
        self._loss, self._predicted = 0.0, 0
        if len(self.moments) == _MOST_MOMENTS:
            self._halve()

    def _halve(self) -> None:
        merged: list[Moment] = []
        for first, second in zip(self.moments[::2], self.moments[1::2], strict=True):
            start = merged[-1].rows if merged else 0
            loss = first.log_loss * (first.rows - start) + second.log_loss * (
                second.rows - first.rows
            )
            merged.append(replace(second, log_loss=loss / (second.rows - start)))
        self.moments = merged
        self._spacing = self._last_row // len(merged)
