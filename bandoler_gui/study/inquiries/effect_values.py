"""The answer to a question about an effect."""

from dataclasses import dataclass, replace

from bandoler_gui.network.variable import Variable


@dataclass(frozen=True)
class Contrast:
    """A causal question: `exposure` set to `exposed` or `baseline`, for an `event`'s chance."""

    exposure: str
    # Each is a state, or a number as it was spelled.
    exposed: str
    baseline: str
    outcome: str
    # A state of the outcome.
    event: str

    def in_bins(self, exposure: Variable) -> "Contrast":
        """The same question, with each number's bin in its place."""
        states = [exposure.states[exposure.index(each)] for each in (self.exposed, self.baseline)]
        return replace(self, exposed=states[0], baseline=states[1])


@dataclass(frozen=True)
class Figure:
    """An estimate, with its interval."""

    value: float
    # The bootstrap interval, if there were rows to resample.
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Risks:
    """The event's probability under each intervention."""

    exposed: Figure
    baseline: Figure
    difference: Figure
    # None if the event cannot happen under the baseline.
    ratio: Figure | None


@dataclass(frozen=True)
class Rate:
    """How often the event came with one state of the exposure, with nothing adjusted for."""

    # None if that state never occurs.
    share: float | None
    # None for a network without rows, whose own probability is the share.
    events: int | None = None
    rows: int | None = None


@dataclass(frozen=True)
class Effect:
    """A causal effect, with its adjustment set, the observed rates and the reasons for doubt."""

    contrast: Contrast
    # None where the network has no causal path, which is not to say that the effect is zero.
    risks: Risks | None
    observed_exposed: Rate
    observed_baseline: Rate
    # A shortest causal path.
    path: tuple[str, ...]
    # What to adjust for in an analysis of your own. None if there is no path, or no set will do.
    adjustment: tuple[str, ...] | None
    # The rows behind the answer, or None for a network file.
    rows: int | None
    level: float
    # In plain words: the answer, the observed rates, the adjustment and the assumptions.
    sentence: str
    observed_sentence: str
    adjustment_sentence: str
    assumptions: str
    warnings: tuple[str, ...]
