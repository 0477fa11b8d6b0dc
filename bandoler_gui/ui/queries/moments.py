"""Finds moments of the timeline by their rows, since a long history is thinned as it grows."""

from bisect import bisect_left

from bandoler_gui.study.inquiries.comparing import graph_at
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.ui.state.displays import Past


def place_of(snapshot: Snapshot, rows: float) -> int:
    """The place of the nearest moment, in a history that has some."""
    history = snapshot.history
    after = min(bisect_left(history, rows, key=lambda moment: moment.rows), len(history) - 1)
    return min((after, max(after - 1, 0)), key=lambda place: abs(history[place].rows - rows))


def past_at(snapshot: Snapshot, place: int) -> Past | None:
    """None for the last moment, which stands for the present."""
    if place >= len(snapshot.history) - 1:
        return None
    return Past(snapshot.history[place].rows, graph_at(snapshot, place).arcs)
