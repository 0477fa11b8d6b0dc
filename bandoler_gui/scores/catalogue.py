"""The scores by name, and the scorer for each."""

from collections.abc import Mapping

from bandoler_gui.counts.store import Counts
from bandoler_gui.scores.adaptive.adaptive_scorer import AdaptiveScorer
from bandoler_gui.scores.discrete.aic_bic_mdl import Aic, Bic, Mdl
from bandoler_gui.scores.discrete.dirichlet import Bdeu, Bds, K2Score
from bandoler_gui.scores.discrete.qnml import Qnml
from bandoler_gui.scores.discrete.score import Score
from bandoler_gui.scores.discrete.table_scorer import TableScorer
from bandoler_gui.support.workers import PollCancel

ADAPTIVE = "adaptive"
# The scores of count tables that a user may choose instead.
SCORES: Mapping[str, Score] = {
    "bic": Bic(),
    "bdeu": Bdeu(),
    "bds": Bds(),
    "k2": K2Score(),
    "aic": Aic(),
    "mdl": Mdl(),
    "qnml": Qnml(),
}


def make_scorer(
    name: str, counts: Counts, cache_bytes: float, poll_cancel: PollCancel
) -> TableScorer:
    """The scorer for `ADAPTIVE` or one of `SCORES`, on these rows."""
    if name == ADAPTIVE:
        return AdaptiveScorer(counts, cache_bytes, poll_cancel)
    return TableScorer(counts, SCORES[name], cache_bytes, poll_cancel)
