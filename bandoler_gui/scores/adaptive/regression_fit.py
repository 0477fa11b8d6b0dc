"""Parameter learning for the families that are regressions."""

from math import sqrt

import numpy as np

from bandoler_gui.counts.running_moments import moments_of
from bandoler_gui.counts.store import Counts
from bandoler_gui.data.encoded.block import family_mask_of
from bandoler_gui.graphs.dag import Family
from bandoler_gui.network.regression.forms import FamilyForm, Form
from bandoler_gui.network.regression.regression import Regression
from bandoler_gui.support.arrays import Floats

# A logistic regression's coefficients come from at most this many of the retained rows.
_MOST_ROWS = 20_000
# The precisions of the normal priors on a slope and on an intercept.
_SLOPE_PRECISION, _INTERCEPT_PRECISION = 0.5, 0.04
_MOST_STEPS = 50


def fit_regression(counts: Counts, family: Family, form: FamilyForm) -> Regression:
    """The family's regression on the retained rows."""
    child, parents = family
    curved = tuple(parent in form.curved for parent in parents)
    own, others = counts.terms[child], tuple(counts.terms[parent] for parent in parents)
    fit = _linear if own.is_number else _logistic
    return Regression(form.form, own, others, curved, *fit(counts, family, form))


def _linear(counts: Counts, family: Family, form: FamilyForm) -> tuple[Floats, Floats, float]:
    (child, parents), moments = family, moments_of(counts)
    starts, linear, curved = moments.layout
    spans = [
        range(starts[p], starts[p] + linear[p] + curved[p] * (p in form.curved)) for p in parents
    ]
    terms = [0, *(term for span in spans for term in span), starts[child]]
    gram = moments.gram(child)[np.ix_(terms, terms)]
    inverse = np.linalg.inv(gram[:-1, :-1] + 1e-3 * np.eye(len(terms) - 1))
    coefficients = inverse @ gram[:-1, -1]
    residual = max(gram[-1, -1] - coefficients @ gram[:-1, -1], 0.0)
    # One imagined row with the score's whole variance keeps a few rows from fitting exactly.
    variance = (residual + 1) / (max(gram[0, 0] - len(coefficients), 0.0) + 1)
    return coefficients[:, None], variance * inverse[:, None, :, None], sqrt(variance)


def _logistic(counts: Counts, family: Family, form: FamilyForm) -> tuple[Floats, Floats, float]:
    (child, parents), (block, weights) = family, counts.sample(_MOST_ROWS)
    weights, own = weights * ~family_mask_of(block)[child], counts.terms[child]
    design = np.ones((1, len(block)))
    for parent in parents:
        values = counts.terms[parent].values(block.codes[parent], block.measurements.get(parent))
        design = np.vstack([design, counts.terms[parent].of(values, curved=parent in form.curved)])
    # `basis` maps the free parameters to the coefficients, which are indexed `[term, state]`.
    size, states = len(design), own.states
    contrasts = (
        own.of(own.state_values, curved=False).T if form.form is Form.LINEAR else np.eye(states)
    )
    intercepts = np.kron(np.eye(size)[:, :1], np.eye(states))
    basis = np.hstack([intercepts, np.kron(np.eye(size)[:, 1:], contrasts)])
    is_intercept = np.arange(basis.shape[1]) < states
    prior = np.diag(np.where(is_intercept, _INTERCEPT_PRECISION, _SLOPE_PRECISION))
    seen, theta = np.eye(states)[block.codes[child]], np.zeros(basis.shape[1])
    for _ in range(_MOST_STEPS):
        logits = design.T @ (basis @ theta).reshape(size, states)
        chances = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        spread = (design.T[:, :, None] * chances[:, None]).reshape(len(block), -1)
        information = -(spread.T * weights) @ spread
        for state in range(states):
            information[state::states, state::states] += (
                design * weights * chances[:, state]
            ) @ design.T
        gradient = basis.T @ ((design * weights) @ (seen - chances)).ravel() - prior @ theta
        inverse = np.linalg.inv(basis.T @ information @ basis + prior)
        step = inverse @ gradient
        theta += step * min(1.0, 2 / max(np.abs(step).max(), 1e-9))
        if step @ gradient < 1e-8:
            break
    covariance = (basis @ inverse @ basis.T).reshape(size, states, size, states)
    return (basis @ theta).reshape(size, states), covariance, 0.0
