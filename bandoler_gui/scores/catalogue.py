"""The scores by name."""

from collections.abc import Mapping

from bandoler_gui.scores.discrete.aic import Aic
from bandoler_gui.scores.discrete.bdeu import Bdeu
from bandoler_gui.scores.discrete.bds import Bds
from bandoler_gui.scores.discrete.bic import Bic
from bandoler_gui.scores.discrete.k2 import K2Score
from bandoler_gui.scores.discrete.mdl import Mdl
from bandoler_gui.scores.discrete.qnml import Qnml
from bandoler_gui.scores.discrete.score import Score

SCORES: Mapping[str, Score] = {
    "bic": Bic(),
    "bdeu": Bdeu(),
    "bds": Bds(),
    "k2": K2Score(),
    "aic": Aic(),
    "mdl": Mdl(),
    "qnml": Qnml(),
}
