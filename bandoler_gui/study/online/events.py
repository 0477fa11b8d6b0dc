"""Thins a learner's news, so that a long stream does not fill the timeline with marks."""

from bandoler_gui.support.phrases import counted

# So many items are all told. After that, one is told each time the rows have grown by this factor.
_ALL_TOLD = 100
_GROWTH = 1.1


class EventThrottle:
    STATE_FIELDS = ("_told", "_untold", "_last_row")

    def __init__(self) -> None:
        self._told = self._untold = self._last_row = 0

    def thinned(self, items: list[str], rows: int) -> list[str]:
        told = []
        for text in items:
            if self._told >= _ALL_TOLD and rows < _GROWTH * self._last_row:
                self._untold += 1
                continue
            since = f", after {counted(self._untold, 'other')} since row {self._last_row:,}"
            told.append(text + since * bool(self._untold))
            self._told, self._untold, self._last_row = self._told + 1, 0, rows
        return told
