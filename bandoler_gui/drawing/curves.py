"""The geometry of an arc between two boxes, for pictures and the canvas alike."""

import numpy as np

from bandoler_gui.support.arrays import Floats

# That of a box which holds only a name.
NODE_HEIGHT = 28.0


def aim(x: float, width: float, other_x: float) -> float:
    """Where across a box an arc to another aims: off centre, so that arrowheads do not pile up."""
    reach = max(width - NODE_HEIGHT, 0) / 2
    return x + min(max((other_x - x) / 5, -reach), reach)


def beside(start: Floats, end: Floats, offsets: Floats) -> Floats:
    """Points indexed [step, way, axis], for distances from the line indexed [step, way]."""
    chord = end - start
    sideways = np.array([-chord[1], chord[0]]) / max(float(np.hypot(*chord)), 1e-6)
    line = start + np.linspace(0, 1, len(offsets))[:, None] * chord
    points: Floats = line[:, None, :] + offsets[..., None] * sideways
    return points


def cheapest_way(lanes: Floats, tolls: Floats, swerves: Floats) -> Floats:
    """The lane to take at each step, from the middle one and back to it, by Viterbi.

    `tolls` is indexed [step, lane], and `swerves` by the two lanes of a change.
    """
    middle = len(lanes) // 2
    costs, choices = np.where(np.arange(len(lanes)) == middle, 0.0, np.inf), []
    for toll in tolls[1:]:
        totals = costs + swerves
        choices.append(totals.argmin(axis=1))
        costs = totals.min(axis=1) + toll
    taken = [middle]
    for came_from in reversed(choices):
        taken.append(came_from[taken[-1]])
    return lanes[taken[::-1]]


def smoothed(offsets: Floats) -> Floats:
    """The ends stay."""
    smoother = offsets.copy()
    smoother[1:-1] = (offsets[:-2] + 2 * offsets[1:-1] + offsets[2:]) / 4
    return smoother


def leaving(points: Floats, centre: Floats, half: Floats) -> Floats:
    """The points from where they first leave a box."""
    if not (first := int((np.abs(points - centre) > half).any(axis=1).argmax())):
        return points
    inside, step = points[first - 1], points[first] - points[first - 1]
    shares = (half - np.sign(step) * (inside - centre)) / np.maximum(np.abs(step), 1e-9)
    # Short of the next point, so that the first step still has a direction.
    return np.vstack([inside + min(shares.min(), 0.99) * step, points[first:]])
