"""Moves each variable of a large drawing to a free place where its arcs cross fewer others."""

from collections.abc import Generator

import numpy as np

from bandoler_gui.drawing.boxes import NODE_HEIGHT
from bandoler_gui.support.arrays import Flags, Floats, Ints

_Points = np.typing.NDArray[np.complexfloating]
_MOST_SWEEPS = 10
# Larger networks get fewer sweeps, so that a layout takes a second or two at most.
_MOST_MOVES = 2400
_CANDIDATES = 40
_GAP = 24.0
# The tolls are in crossings.
_HIT_TOLL = 1.0
_LENGTH_TOLL = 1 / 150


def refine_positions(
    centres: Floats, widths: Floats, ends: Ints, pitch: float
) -> Generator[None, None, Floats]:
    """Variables stay within the drawing, on rows `pitch` apart, and below their parents."""
    random = np.random.default_rng(0)
    centres = centres.astype(np.float32)
    halves: Floats = (widths / 2).astype(np.float32)
    corners = (centres.min(axis=0), centres.max(axis=0))
    for _ in range(min(_MOST_SWEEPS, _MOST_MOVES // len(centres))):
        for node in range(len(centres)):
            yield
            parents, children = ends[ends[:, 1] == node, 0], ends[ends[:, 0] == node, 1]
            kin = centres[np.concatenate([parents, children])]
            # Half near where it is, and half near its kin.
            aims = np.repeat([centres[node], np.median(kin, axis=0)], _CANDIDATES, axis=0)
            places = (aims + random.normal(0, (220, 2 * pitch), aims.shape)).clip(*corners)
            top = centres[parents, 1].max(initial=-np.inf) + pitch
            bottom = centres[children, 1].min(initial=np.inf) - pitch
            places[:, 1] = np.round(places[:, 1].clip(top, bottom) / pitch) * pitch
            free = _free(node, places, centres, halves)
            places = np.vstack([centres[node], free]).astype(np.float32)
            others = centres[ends[(ends != node).all(axis=1)]]
            centres[node] = places[_tolls(node, places, kin, others, centres, halves).argmin()]
    return centres.astype(np.float64)


def _free(node: int, places: Floats, centres: Floats, halves: Floats) -> Floats:
    beside = np.abs(places[:, 1, None] - centres[:, 1]) < NODE_HEIGHT
    beside &= np.abs(places[:, 0, None] - centres[:, 0]) < halves + halves[node] + _GAP
    beside[:, node] = False
    return places[~beside.any(axis=1)]


def _tolls(
    node: int, places: Floats, kin: Floats, others: Floats, centres: Floats, halves: Floats
) -> Floats:
    """The part of the whole drawing's toll that depends on this variable, at each place."""
    span = np.vstack([places, kin])
    low, high = span.min(axis=0), span.max(axis=0)
    others = others[((others.max(axis=1) >= low) & (others.min(axis=1) <= high)).all(axis=1)]
    near = ((centres >= low - halves[:, None]) & (centres <= high + halves[:, None])).all(axis=1)
    near[node] = False
    # Points are complex numbers, indexed [place, own arc, other arc or variable].
    here, there = _complex(places)[:, None, None], _complex(kin)[None, :, None]
    tails, heads = _complex(others[:, 0]), _complex(others[:, 1])
    crossings = (_side(here, there, tails) * _side(here, there, heads) < 0) & (
        _side(tails, heads, here) * _side(tails, heads, there) < 0
    )
    hits = _through(here, there, _complex(centres[near]), halves[near]).sum(axis=(1, 2))
    hits += _through(tails, heads, here, halves[node]).sum(axis=(1, 2))
    lengths = np.abs(here - there).sum(axis=(1, 2))
    tolls: Floats = crossings.sum(axis=(1, 2)) + _HIT_TOLL * hits + _LENGTH_TOLL * lengths
    return tolls


def _complex(points: Floats) -> _Points:
    return points[..., 0] + 1j * points[..., 1]


def _side(start: _Points, end: _Points, point: _Points) -> Floats:
    """Its sign tells on which side of the line the point lies."""
    along, towards = end - start, point - start
    side: Floats = along.real * towards.imag - along.imag * towards.real
    return side


def _through(start: _Points, end: _Points, centre: _Points, half: Floats) -> Flags:
    """Whether a line runs through a box in a row between its ends."""
    along = end - start
    reach = np.abs(along.imag) * half + np.abs(along.real) * NODE_HEIGHT / 2
    between = (centre.imag - start.imag) * (centre.imag - end.imag) < 0
    return np.logical_and(between, np.abs(_side(start, end, centre)) < reach)
