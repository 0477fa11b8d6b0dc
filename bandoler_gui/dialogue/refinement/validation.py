"""Cross-validates a refinement: each row is predicted by a model that was refined without it."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from bandoler_gui.dialogue.prompts import NamedArc
from bandoler_gui.dialogue.refinement.cases import Cases
from bandoler_gui.dialogue.refinement.fitting import Worths, fit_tables
from bandoler_gui.dialogue.refinement.posterior import log_likelihoods
from bandoler_gui.dialogue.refinement.search import FaultSearch, Thresholds
from bandoler_gui.network.edits import DeleteArc, edited
from bandoler_gui.network.network import Network
from bandoler_gui.support.arrays import Floats
from bandoler_gui.support.workers import PollCancel

FOLDS = 5


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """The refinement of `old` into `model`, whose arcs differ where the user has changed them."""

    old: Network
    model: Network
    worths: Worths
    # The arcs that were added because the rows called for them.
    accepted: Collection[NamedArc]
    poll_cancel: PollCancel

    def log_likelihoods(self, cases: Cases) -> Floats:
        """Each row's, under the model that the other folds refine."""
        folds, found = np.arange(len(cases)) % FOLDS, np.empty(len(cases))
        for fold in range(FOLDS):
            training = cases.picked(np.flatnonzero(folds != fold))
            fit = fit_tables(self._model_for(training), training, self.worths, self.poll_cancel)
            held = np.flatnonzero(folds == fold)
            found[held] = log_likelihoods(fit.network, cases.picked(held))
        return found

    def _model_for(self, training: Cases) -> Network:
        """The model, less the accepted arcs that these rows alone would not have proposed."""
        model, names = self.model, self.model.names
        if not self.accepted:
            return model
        thresholds = Thresholds.of(len(names), is_last=True)
        search = FaultSearch(self.old, training, thresholds, 0, self.poll_cancel)
        search.run(lambda _: True)
        proposed = {frozenset(names[end] for end in link.arc) for link in search.links}
        for arc in self.accepted:
            if frozenset(arc) not in proposed:
                model = edited(model, DeleteArc(*arc))
        return model
