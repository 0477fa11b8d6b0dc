"""The compiled search over orders: each variable takes its best parent set that fits the order."""

from typing import NamedTuple

import numpy as np

from bandoler_gui.counts.compiled import inlined, kernel
from bandoler_gui.learners.view import TIE, View
from bandoler_gui.network.arrays import Bits, Flags, Ints

# No entry fits. Only required links can cause that, and never under the order at the start.
_NONE = -1
_IMPOSSIBLE = -(1 << 52)


class Walk(NamedTuple):
    """The state of a search, which the kernels change in place."""

    order: Ints
    place: Ints
    # Each variable's entry in the view.
    chosen: Ints
    # `precedes[a, b]`: a must come before b. It is empty when nothing must.
    precedes: Flags
    random: Bits
    # The variables that a climb moves: `active[:active[-1]]`, flagged in `is_active`.
    active: Ints
    is_active: Flags
    # Scratch, by place: the entry that its variable would take if the mover crossed it, the
    # mover's own entry there, and the gain of moving there.
    crossed: Ints
    own: Ints
    gain: Ints


def start_walk(view: View, order: Ints, precedes: Flags, seed: int) -> Walk:
    size = len(order)
    walk = Walk(
        order.copy(),
        order.argsort(),
        np.empty(size, np.int64),
        precedes,
        np.array([seed], np.uint64),
        np.zeros(size + 1, np.int64),
        np.zeros(size, np.bool_),
        *np.empty((3, size), np.int64),
    )
    _choose_all(view, walk)
    return walk


@inlined
def _draw(random: Bits, below: int) -> int:
    random[0] = random[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return int(np.int64(((random[0] >> np.uint64(32)) * np.uint64(below)) >> np.uint64(32)))


@inlined
def _value(values: Ints, entry: int) -> int:
    return _IMPOSSIBLE if entry == _NONE else int(values[entry])


@inlined
def _fits(bounds: Ints, terms: Ints, place: Ints, entry: int, here: int) -> bool:
    middle = bounds[entry, 1]
    for term in range(bounds[entry, 0], bounds[entry, 2]):
        if (place[terms[term]] < here) != (term < middle):
            return False
    return True


@inlined
def _first_fit(bounds: Ints, terms: Ints, place: Ints, start: int, stop: int, here: int) -> int:
    for entry in range(start, stop):
        if _fits(bounds, terms, place, entry, here):
            return entry
    return _NONE


@kernel
def _choose_all(view: View, walk: Walk) -> None:
    for variable in range(len(walk.order)):
        start, stop = view.first_entry[variable], view.first_entry[variable + 1]
        here = walk.place[variable]
        walk.chosen[variable] = _first_fit(view.bounds, view.terms, walk.place, start, stop, here)


@kernel
def _survey(view: View, walk: Walk, mover: int) -> tuple[int, int]:
    """Fill the scratch for every place that the mover may take; return the first and the last."""
    order, place, chosen, crossed, own = walk.order, walk.place, walk.chosen, walk.crossed, walk.own
    bounds, terms, values, gain = view.bounds, view.terms, view.values, walk.gain
    size, home = len(order), place[mover]
    low, high = 0, size - 1
    if len(walk.precedes):
        low = high = home
        while low > 0 and not walk.precedes[order[low - 1], mover]:
            low -= 1
        while high < size - 1 and not walk.precedes[mover, order[high + 1]]:
            high += 1
    for spot in range(low, high + 1):
        crossed[spot], own[spot] = chosen[order[spot]], _NONE

    # Crossing a variable changes only those of its entries that mention the mover.
    settled = -1
    for mention in range(view.first_mention[mover], view.first_mention[mover + 1]):
        entry = view.mentions[mention]
        owner = view.owners[entry]
        here, now = place[owner], chosen[owner]
        if owner == settled or (entry > now and now != _NONE) or not low <= here <= high:
            continue
        place[mover] = -1 if here < home else size
        if entry == now:
            stop = view.first_entry[owner + 1]
            crossed[here], settled = _first_fit(bounds, terms, place, entry + 1, stop, here), owner
        elif _fits(bounds, terms, place, entry, here):
            crossed[here], settled = entry, owner
    place[mover] = home

    open_until = high
    for entry in range(view.first_entry[mover], view.first_entry[mover + 1]):
        earliest, latest = low, open_until
        for term in range(bounds[entry, 0], bounds[entry, 2]):
            other = place[terms[term]]
            if term < bounds[entry, 1]:
                earliest = max(earliest, other + (other < home))
            else:
                latest = min(latest, other - (other > home))
        for spot in range(earliest, latest + 1):
            if own[spot] == _NONE:
                own[spot] = entry
        if latest == open_until and earliest <= latest:
            open_until = earliest - 1
            if open_until < low:
                break

    gain[home] = 0
    for step in (-1, 1):
        others = -_value(values, chosen[mover])
        for spot in range(home + step, (low if step < 0 else high) + step, step):
            if crossed[spot] != chosen[order[spot]]:
                others += _value(values, crossed[spot]) - _value(values, chosen[order[spot]])
            gain[spot] = others + _value(values, own[spot])
    return low, high


@inlined
def _activate(active: Ints, is_active: Flags, variable: int) -> None:
    if not is_active[variable]:
        is_active[variable] = True
        active[active[-1]] = variable
        active[-1] += 1


@kernel
def _rechoose(view: View, walk: Walk, variable: int, entry: int) -> None:
    """Change a variable's entry, and wake whoever that may give a better place."""
    active, is_active = walk.active, walk.is_active
    _activate(active, is_active, variable)
    for either in (walk.chosen[variable], entry):
        if either != _NONE:
            for term in range(view.bounds[either, 0], view.bounds[either, 2]):
                _activate(active, is_active, view.terms[term])
    walk.chosen[variable] = entry


@kernel
def _move(view: View, walk: Walk, mover: int, target: int) -> None:
    """Carry out a move that `_survey` has just looked at."""
    order, place = walk.order, walk.place
    step = 1 if target > place[mover] else -1
    for spot in range(place[mover] + step, target + step, step):
        other = order[spot]
        if walk.crossed[spot] != walk.chosen[other]:
            _rechoose(view, walk, other, walk.crossed[spot])
        order[spot - step], place[other] = other, spot - step
    order[target], place[mover] = mover, target
    if walk.own[target] != walk.chosen[mover]:
        _rechoose(view, walk, mover, walk.own[target])


@kernel
def _climb_active(view: View, walk: Walk) -> int:
    """Move each active variable to its best place, until two sweeps gain nothing."""
    active, gain, random = walk.active, walk.gain, walk.random
    total = idle = 0
    while idle < 2:
        idle += 1
        index = 0
        while index < active[-1]:
            other = index + _draw(random, active[-1] - index)
            active[index], active[other] = active[other], active[index]
            mover = active[index]
            index += 1
            low, high = _survey(view, walk, mover)
            best = 0
            for spot in range(low, high + 1):
                best = max(best, gain[spot])
            ties = 0
            for spot in range(low, high + 1):
                ties += gain[spot] >= best - TIE
            # A tied place is taken at random: that is what crosses the plateaus.
            skip, target = _draw(random, ties), low - 1
            while skip >= 0:
                target += 1
                skip -= gain[target] >= best - TIE
            total += gain[target]
            if best > 2 * TIE:
                idle = 0
            _move(view, walk, mover, target)
    for index in range(active[-1]):
        walk.is_active[active[index]] = False
    active[-1] = 0
    return total


@kernel
def climb(view: View, walk: Walk) -> None:
    for variable in range(len(walk.order)):
        _activate(walk.active, walk.is_active, variable)
    _climb_active(view, walk)


@kernel
def _grow_patch(view: View, walk: Walk, centre: int, wanted: int, patch: Ints) -> int:
    """Fill `patch` with variables that are connected in the chosen network; return how many."""
    patch[0], count = centre, 1
    for _ in range(3 * (wanted - 1)):
        member = patch[_draw(walk.random, count)]
        found, seen = -1, 0
        entry = walk.chosen[member]
        for term in range(view.bounds[entry, 0], view.bounds[entry, 1]):
            seen += 1
            if _draw(walk.random, seen) == 0:
                found = view.terms[term]
        for mention in range(view.first_mention[member], view.first_mention[member + 1]):
            entry = view.mentions[mention]
            if walk.chosen[view.owners[entry]] == entry:
                seen += 1
                if _draw(walk.random, seen) == 0:
                    found = view.owners[entry]
        for index in range(count):
            if patch[index] == found:
                found = -1
        if found >= 0:
            patch[count] = found
            count += 1
            if count == wanted:
                break
    return count


@kernel
def kick(view: View, walk: Walk, centres: Ints, size: int, margin: int, near: Flags) -> None:
    """For each centre, carry a patch round it to one end, climb, and keep the result if no worse.

    Flags in `near` the entries of the results that came within `margin`.
    """
    order, place, chosen = walk.order, walk.place, walk.chosen
    patch = np.empty(size, np.int64)
    kept_order, kept_chosen = order.copy(), chosen.copy()
    for centre in centres:
        count = _grow_patch(view, walk, centre, 1 + _draw(walk.random, size), patch)
        to_front = _draw(walk.random, 2) == 0
        change = 0
        for mover in patch[:count]:
            low, high = _survey(view, walk, mover)
            target = low if to_front else high
            change += walk.gain[target]
            _move(view, walk, mover, target)
        change += _climb_active(view, walk)
        for spot in range(len(order)):
            if change >= -margin:
                near[chosen[spot]] = True
            if change >= -TIE:
                kept_order[spot], kept_chosen[spot] = order[spot], chosen[spot]
            else:
                order[spot], chosen[spot] = kept_order[spot], kept_chosen[spot]
                place[order[spot]] = spot
