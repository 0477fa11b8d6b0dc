"""Tables that remember how many rows they have seen, and catch up on the new ones only."""

from math import exp

import numpy as np

from bandoler_gui.counts.families import Families
from bandoler_gui.counts.store import Counts
from bandoler_gui.counts.tables import Tables, empty_tables
from bandoler_gui.support.arrays import Floats, Ints
from bandoler_gui.support.compiled import kernel
from bandoler_gui.support.workers import PollCancel, in_slices

# Fewer rows than this, summed over the tables, are counted sooner than they could be shared out.
_QUICK_ROWS = 1_000_000


class RunningTables:
    """The tables of a changing set of families.

    They hold exactly the retained window; or, if `lasting`, also the rows that have left it since
    the family joined.
    """

    # For each table, the number of the first row that it has not seen.
    _seen: Ints

    def __init__(self, store: Counts, *, lasting: bool = False) -> None:
        self._store = store
        self._lasting = lasting
        self._start_afresh()
        store.followers.add(self)

    def of(self, families: Families, poll_cancel: PollCancel = lambda: None) -> Tables:
        """These families' tables, up to date. Those of other families are let go.

        The counts are updated in place by later calls.
        """
        self._follow_store()
        if families is not self._families:
            self._retarget(families)
        self._catch_up(poll_cancel)
        return self._tables

    def adopt(self, families: Families, counts: Floats) -> None:
        """Take these as the families' counts on all the rows so far."""
        self.of(families).counts[:] = counts

    def rows_leaving(self, stop: int) -> None:
        self._follow_store()
        if self._lasting:
            self._catch_up(lambda: None)
            return
        counts, stops = self._tables.counts, np.minimum(self._seen, stop)
        self._store.add_between(self._families, stops, self._store.first, self._tables, sign=-1.0)
        # Faded weights do not cancel exactly, and an empty cell must stay empty.
        counts[counts < 1e-7] = 0.0
        self._seen = np.maximum(self._seen, stop)

    def _start_afresh(self) -> None:
        store = self._store
        self._shape_version, self._reset_version = store.shape_version, store.reset_version
        self._log_fade, self._sizes = store.log_fade, store.sizes
        self._families = Families.of([])
        self._tables = empty_tables(self._families, store.sizes)
        self._seen = np.zeros(0, np.int64)

    def _follow_store(self) -> None:
        store = self._store
        if self._reset_version != store.reset_version:
            self._start_afresh()
        if self._log_fade != store.log_fade:
            self._tables.counts[:] *= exp(store.log_fade - self._log_fade)
            self._log_fade = store.log_fade
        if self._shape_version != store.shape_version:
            self._widen()
            self._shape_version, self._sizes = store.shape_version, store.sizes

    def _widen(self) -> None:
        """Move the counts into tables that have room for new states."""
        old, sizes = self._tables, self._store.sizes
        new = empty_tables(self._families, sizes)
        for index, (child, parents) in enumerate(self._families.as_tuples()):
            members = [*parents, child]
            source = old.counts[old.starts[index] : old.starts[index + 1]]
            target = new.counts[new.starts[index] : new.starts[index + 1]].reshape(sizes[members])
            target[tuple(map(slice, self._sizes[members]))] = source.reshape(self._sizes[members])
        self._tables = new

    def _retarget(self, families: Families) -> None:
        tables = empty_tables(families, self._store.sizes)
        seen = np.full(len(families), self._store.first)
        if len(self._families):
            known = self._families.keys
            by_key = known.argsort()
            old = by_key[np.searchsorted(known, families.keys, sorter=by_key) % len(known)]
            new = np.flatnonzero(known[old] == families.keys)
            seen[new] = self._seen[old[new]]
            source = self._tables
            _copy_tables(source.counts, source.starts, old[new], tables.counts, tables.starts[new])
        self._families, self._tables, self._seen = families, tables, seen

    def _catch_up(self, poll_cancel: PollCancel) -> None:
        store, tables, seen = self._store, self._tables, self._seen
        behind = len(seen) * store.stop - int(seen.sum())
        if behind < _QUICK_ROWS:
            if behind:
                store.add_between(self._families, seen, store.stop, tables)
                seen[:] = store.stop
            return

        def count(part: slice) -> None:
            own = tables._replace(starts=tables.starts[part.start : part.stop + 1])
            store.add_between(self._families[part], seen[part], store.stop, own)
            seen[part] = store.stop

        cells = (tables.configurations * tables.states).astype(np.float64)
        for _ in in_slices(count, store.cost(cells, store.stop - seen), poll_cancel):
            pass


@kernel
def _copy_tables(source: Floats, starts: Ints, picked: Ints, target: Floats, places: Ints) -> None:
    for index in range(len(picked)):
        start = starts[picked[index]]
        for cell in range(starts[picked[index] + 1] - start):
            target[places[index] + cell] = source[start + cell]
