"""Inference by writing out the whole joint distribution, sharing no code with the engine."""

import numpy as np


def whole_joint(network, settings=None):
    """The truncated factorisation: a set variable's table is replaced by its state."""
    settings = settings or {}
    states = np.indices([len(variable.states) for variable in network.variables])
    joint = np.ones(states.shape[1:])
    for child, parents in enumerate(network.dag.parents):
        if child in settings:
            joint *= states[child] == settings[child]
        else:
            joint *= network.tables[child][tuple(states[[*parents, child]])]
    return joint


def marginals_of(joint, observed):
    """Each variable's posterior, and the probability of the evidence."""
    states = np.indices(joint.shape)
    for variable, state in observed.items():
        joint = joint * (states[variable] == state)
    sums = [np.bincount(each.ravel(), joint.ravel()) for each in states]
    return [each / joint.sum() for each in sums], joint.sum()
