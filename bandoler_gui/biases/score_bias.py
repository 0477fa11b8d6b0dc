"""The bias on the score: a term for the structure, for the probabilities and for the penalty."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bandoler_gui.biases.sources import Sources
from bandoler_gui.graphs.dag import Arc
from bandoler_gui.network.network import Network
from bandoler_gui.network.regression.forms import Form


@dataclass(frozen=True)
class ArcPrior:
    """A structure prior on one arc."""

    # The log odds of the arc against no link.
    nats: float
    sources: Sources


@dataclass(frozen=True, eq=False)
class PseudoCounts:
    """The expert's probabilities, as rows that are counted beside the real ones.

    In these rows a variable outside `network` takes each state equally often.
    """

    network: Network
    # The number of each of the network's variables, and those whose families the rows count for.
    variables: tuple[int, ...]
    counted: tuple[int, ...]
    rows: float
    sources: Sources

    @property
    def key(self) -> object:
        """A value that equal pseudo-counts share."""
        tables = tuple(table.tobytes() for table in self.network.tables)
        return self.variables, self.counted, self.rows, self.network.dag, tables


@dataclass(frozen=True)
class ScoreBias:
    """What the statements add to the score: arc priors, pseudo-counts, a penalty weight, forms."""

    arc_priors: Mapping[Arc, ArcPrior] = field(default_factory=dict)
    pseudo_counts: tuple[PseudoCounts, ...] = ()
    # Scales the price of complexity.
    penalty_weight: float = 1.0
    penalty_sources: Sources = ()
    # The variables whose form is fixed, which only the `adaptive` score would otherwise choose.
    forms: Mapping[int, Form] = field(default_factory=dict)
