"""The scores by name."""

from collections.abc import Mapping

from bandoler_gui.scores.aic import Aic
from bandoler_gui.scores.bdeu import Bdeu
from bandoler_gui.scores.bds import Bds
from bandoler_gui.scores.bic import Bic
from bandoler_gui.scores.k2 import K2
from bandoler_gui.scores.mdl import Mdl
from bandoler_gui.scores.qnml import Qnml
from bandoler_gui.scores.score import Score

SCORES: Mapping[str, Score] = {
    "bic": Bic(),
    "bdeu": Bdeu(),
    "bds": Bds(),
    "k2": K2(),
    "aic": Aic(),
    "mdl": Mdl(),
    "qnml": Qnml(),
}
