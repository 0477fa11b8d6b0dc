"""Friedman and Goldszmidt's score for families that were counted on different numbers of rows."""

from math import log

import numpy as np

from bandoler_gui.counts.tables import Tables
from bandoler_gui.scores.discrete.likelihood import log_likelihood
from bandoler_gui.scores.discrete.score import Score, ScoreContext
from bandoler_gui.support.arrays import Floats


class AveragedMdl(Score):
    """Each family's MDL, divided by its own rows.

    It is then multiplied by all the rows, which changes no ranking and lets beliefs add in nats.
    """

    def of(self, tables: Tables, context: ScoreContext) -> Floats:
        rows = np.maximum(np.add.reduceat(tables.counts, tables.starts[:-1]), 1.0)
        parameters = tables.configurations * (tables.states - 1)
        model = np.log(rows) / 2 * parameters + log(context.variables) * tables.arity
        mdl = log_likelihood(tables) - context.penalty_weight * model
        averaged: Floats = mdl * (context.rows / rows)
        return averaged
