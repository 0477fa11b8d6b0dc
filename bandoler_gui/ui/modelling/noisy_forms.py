"""The forms in which a model's table can be given, and the noisy-MAX to start from in each."""

import numpy as np

from bandoler_gui.network.noisy_max import NoisyMax, lines_of
from bandoler_gui.support.arrays import Floats
from bandoler_gui.ui.modelling.grid import Grid

# The child's states from the lowest to the highest, or None for a full table.
Order = tuple[int, ...] | None


def forms_of(grid: Grid) -> dict[Order, str]:
    """The forms on offer, with their titles."""
    states = grid.variable.states
    rising = tuple(range(len(states)))
    forms: dict[Order, str] = {None: "Full table"}
    for order in (rising[::-1], rising, *([grid.noisy.order] if grid.noisy else [])):
        if len(states) == 2:
            forms[order] = f"Noisy-OR: any cause can make it {states[order[-1]]}"
        else:
            forms[order] = f"Noisy-MAX: {' < '.join(states[state] for state in order)}"
    return forms


def starting_noisy_max(grid: Grid, order: tuple[int, ...]) -> NoisyMax:
    """A noisy-MAX that agrees with a table where at most one parent acts, as far as one can.

    The line that leans most to the low states is the leak. If the table is a noisy-MAX with
    a state of no effect for each parent, that is what comes back.
    """
    if grid.noisy:
        # Turned round, its figures would mean something else, so the causes start with no effect.
        off = tuple(float(state == order[0]) for state in range(len(order)))
        causes = {parent.name: (off,) * len(parent.states) for parent in grid.parents}
        return NoisyMax(grid.noisy.leak, causes, order)

    def chances(at_most: Floats) -> Floats:
        return np.diff(at_most, prepend=0.0).round(15).take(np.argsort(order), axis=-1)

    at_most = grid.chances[:, list(order)].cumsum(axis=1).reshape(*grid.sizes, -1)
    quietest = np.unravel_index(at_most.sum(axis=-1).argmax(), grid.sizes)
    leak, causes = at_most[quietest], {}
    for axis, parent in enumerate(grid.parents):
        alone = at_most[(*quietest[:axis], slice(None), *quietest[axis + 1 :])]
        net = np.divide(alone, leak, out=np.ones_like(alone), where=leak > 0).clip(0, 1)
        net[:, -1] = 1.0
        causes[parent.name] = lines_of(chances(np.minimum.accumulate(net[:, ::-1], 1)[:, ::-1]))
    return NoisyMax(lines_of(chances(leak))[0], causes, order)
