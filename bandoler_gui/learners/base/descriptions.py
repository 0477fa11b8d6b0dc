"""What each learner is called and what can be set on it. Importing this loads no compiler."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from numbers import Real

from bandoler_gui.support.errors import BandolerError, did_you_mean
from bandoler_gui.support.phrases import listed

# A value for each of a learner's parameters, by name.
Values = Mapping[str, float]


@dataclass(frozen=True)
class Parameter:
    """A learner's numeric parameter, with its default and its range."""

    name: str
    meaning: str
    default: float
    least: float
    most: float
    whole: bool = False

    def check(self, value: object, learner: str) -> None:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        number = float(value) if is_number else float("nan")  # type: ignore[arg-type]
        if not self.least <= number <= self.most or (self.whole and not number.is_integer()):
            raise BandolerError(
                f"{self.name} of the learner {learner} must be a {'whole ' * self.whole}number "
                f"from {self.least:,.10g} to {self.most:,.10g}, not {value!r}."
            )


@dataclass(frozen=True)
class Description:
    """What the user is told of a learner, and may set on it."""

    summary: str
    parameters: tuple[Parameter, ...] = ()
    # What it searches with, in words, if that is not the study's score.
    own_score: str | None = None
    # Parameters whose values may not fall, from each to the next.
    rising: tuple[str, ...] = ()
    # Whether it never goes back to rows that it has read.
    reads_once: bool = False
    # Whether it learns under an order of the variables.
    needs_order: bool = False
    # Whether it reads count tables, as the papers' learners do, and so can fit no regression.
    needs_tables: bool = True


_MOST = 1_000_000
_FAINTEST = 1e-300


def _count(name: str, meaning: str, default: int, least: int = 1, most: int = _MOST) -> Parameter:
    return Parameter(name, meaning, default, least, most, whole=True)


def _share(name: str, meaning: str, default: float) -> Parameter:
    return Parameter(name, meaning, default, _FAINTEST, 1)


def _toco_and_rss(n_toco: int) -> tuple[Parameter, ...]:
    return (
        _count(
            "nTOCO", "Places that a step may shift before the network is revised", n_toco, least=0
        ),
        _count("nRSS", "Changes tried for each variable while the network stands", 2),
        _count("k", "Further changes tried for each variable in a revision", 100, least=0),
    )


_EXPANSIONS = _count(
    "expansions", "Networks tried for each number of arcs; more is slower and better", 100
)

DESCRIPTIONS: Mapping[str, Description] = {
    "lattice": Description(
        "Searches orders of the variables; the most accurate", needs_tables=False
    ),
    "hc": Description("Hill climbing that adds, deletes and reverses arcs", needs_tables=False),
    "chow-liu": Description(
        "The tree of greatest mutual information", own_score="mutual information"
    ),
    "kutato": Description(
        "Least entropy under an order",
        (
            Parameter("alpha", "Stop once the entropy is down to so many nats a row", 0, 0, _MOST),
            _share("significance", "The level of the test that each arc must pass", 0.001),
        ),
        own_score="entropy",
        needs_order=True,
    ),
    "k2": Description(
        "Cooper and Herskovits's greedy parents under an order",
        (_count("u", "The most parents that a variable may have", 8, least=0, most=16),),
        own_score="k2",
        needs_order=True,
    ),
    "lam-bacchus": Description(
        "Best-first search for the shortest description",
        (
            _EXPANSIONS,
            _count("connected", "1 prefers connected networks; 0 takes any", 1, least=0, most=1),
        ),
        own_score="mdl",
    ),
    "refine": Description(
        "Refines a network with new rows, which may lack some variables",
        (
            _EXPANSIONS,
            _count("substitutions", "Steps in the search for the parts to replace", 1000),
        ),
        own_score="mdl",
    ),
    "buntine": Description(
        "Lattices of parent sets under an order; gives alternatives",
        (
            _share("E", "Parent sets within this factor of the best are alive", 0.01),
            _share("F", "Those within this factor are extended", 0.001),
            _share("G", "Those below this factor are dead for good", 1e-9),
            _share("hysteresis", "A set leaves a list only at this factor below E or F", 0.1),
            Parameter(
                "growth", "A full update when the rows have grown by this factor", 1.1, 1, _MOST
            ),
            _count("expansions", "The most sets of a variable extended in one update", 30),
        ),
        own_score="k2",
        rising=("G", "F", "E"),
        needs_order=True,
    ),
    "fg-naive": Description("Hill climbing from scratch at each chunk"),
    "fg-map": Description(
        "Keeps one network in place of the past rows",
        (_count("max_rows", "The most rows that the network stands for", 100_000, most=100_000),),
        reads_once=True,
    ),
    "fg-frontier": Description(
        "Keeps only the counts that its neighbours need",
        (
            _count("k", "Rows between two decisions", 400),
            _count("beam", "How many networks are kept", 1, most=100),
        ),
        own_score="mdl averaged over each family's rows",
        reads_once=True,
    ),
    "b": Description("Hill climbing that only adds arcs, from scratch at each chunk"),
    "incremental-b": Description("b, revised only when its steps change order", _toco_and_rss(2)),
    "incremental-fg": Description(
        "fg-naive, revised only when its steps change order", _toco_and_rss(3)
    ),
}


def values_of(learner: str, given: Values) -> Values:
    """Every parameter's value: the given ones, which are checked, and defaults for the rest."""
    description = DESCRIPTIONS[learner]
    known = {parameter.name: parameter for parameter in description.parameters}
    for name, value in dict(given).items():
        if name not in known:
            others = f"It has {listed(list(known))}." if known else "It has none."
            raise BandolerError(
                f'The learner {learner} has no parameter "{name}". '
                f"{others}{did_you_mean(str(name), known)}"
            )
        known[name].check(value, learner)
    values = {name: float(given.get(name, known[name].default)) for name in known}
    for lower, higher in pairwise(description.rising):
        if values[lower] > values[higher]:
            raise BandolerError(
                f"The learner {learner} needs {' ≤ '.join(description.rising)}, but {lower} is "
                f"{values[lower]:g} and {higher} is {values[higher]:g}."
            )
    return values
