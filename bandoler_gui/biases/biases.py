"""The five biases together: all that a learner knows of the expert."""

from dataclasses import dataclass, field

from bandoler_gui.biases.data_filter import DataFilter
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.biases.score_bias import ScoreBias
from bandoler_gui.biases.search import Operators, Strategy


@dataclass(frozen=True)
class Biases:
    """What the statements compile to: model space, data filter, operators, score and strategy."""

    space: ModelSpace
    data: DataFilter = field(default_factory=DataFilter)
    operators: Operators = field(default_factory=Operators)
    score: ScoreBias = field(default_factory=ScoreBias)
    strategy: Strategy = field(default_factory=Strategy)
