"""The things that an expert can say."""

from dataclasses import dataclass, field, fields, replace
from enum import Enum

from bandoler_gui.network.regression.forms import Form


@dataclass(frozen=True)
class Wildcard:
    """A pattern for names: these parts with anything between them. G* is ("G", "")."""

    parts: tuple[str, ...] = ("", "")


@dataclass(frozen=True)
class Members:
    """The variables of the group that has this name."""

    group: str


Term = str | Wildcard | Members
# Wherever a statement takes this, it speaks of each of the variables.
Selection = Term | tuple[Term, ...]


class Relation(Enum):
    """How two variables are joined. The value is the sign in the knowledge language."""

    ARC = "->"
    LINK = "--"
    PATH = "~>"


@dataclass(frozen=True, kw_only=True)
class Statement:
    """The base class of all that an expert can say. Lists given to one become tuples."""

    # The data's objections to a fact are shown quietly, and never pause learning.
    fact: bool = False
    # Why the expert holds it.
    note: str = ""
    enabled: bool = True
    # It holds once `since` rows have been learned, and until `until` have.
    since: int = 0
    until: int | None = None

    def __post_init__(self) -> None:
        for spec in fields(self):
            value = _frozen(getattr(self, spec.name))
            if spec.type == Selection and isinstance(value, tuple) and len(value) == 1:
                value = value[0]
            object.__setattr__(self, spec.name, value)

    def holds_at(self, rows: int) -> bool:
        return self.enabled and self.since <= rows and (self.until is None or rows < self.until)


Knowledge = tuple[Statement, ...]


@dataclass(frozen=True)
class Require(Statement):
    """A required arc, link or path from `first` to `second`."""

    first: Selection
    second: Selection
    relation: Relation = Relation.ARC


@dataclass(frozen=True)
class Forbid(Statement):
    """A forbidden arc, link or path from `first` to `second`."""

    first: Selection
    second: Selection
    relation: Relation = Relation.ARC


@dataclass(frozen=True)
class Believe(Statement):
    """The probability of an arc or a link before any data, which may overrule it."""

    probability: float
    first: Selection
    second: Selection
    relation: Relation = Relation.ARC
    # The rows after which the belief counts half.
    fading: int | None = None


@dataclass(frozen=True)
class HiddenCause(Statement):
    """A latent confounder of two variables. They may be linked despite bans, but not causally."""

    first: Selection
    second: Selection


@dataclass(frozen=True)
class NoCauses(Statement):
    """The statement that these variables have no parents."""

    variables: Selection
    fact: bool = field(default=True, kw_only=True)


@dataclass(frozen=True)
class NoEffects(Statement):
    """The statement that these variables have no children."""

    variables: Selection
    fact: bool = field(default=True, kw_only=True)


@dataclass(frozen=True)
class OnlyParents(Statement):
    """The allowed parents: nothing but `parents` may be a direct cause of `children`."""

    parents: Selection
    children: Selection


@dataclass(frozen=True)
class Group(Statement):
    """A name for some variables, which other statements use as `Members(name)`."""

    name: str
    variables: Selection


@dataclass(frozen=True)
class Order(Statement):
    """A causal order of tiers, numbered from 0. No path runs from a later one to an earlier one."""

    tiers: tuple[tuple[Term, ...], ...]
    # The tiers that have no arcs within them, and those whose arcs skip no later tier.
    apart: frozenset[int] = frozenset()
    next_only: frozenset[int] = frozenset()
    # As in Tetrad: only a direct arc backwards is forbidden, not a path through other variables.
    arcs_only: bool = False
    fact: bool = field(default=True, kw_only=True)


class Extent(Enum):
    """What a partial structure claims. The value is its word in the knowledge language."""

    EXACTLY = "exactly"
    AT_LEAST = "at least"
    GUESS = "guess"


@dataclass(frozen=True)
class Structure(Statement):
    """A graph over some of the variables."""

    extent: Extent
    arcs: tuple[tuple[str, str], ...] = ()
    links: tuple[tuple[str, str], ...] = ()
    # Variables of the graph that have neither.
    lone: tuple[str, ...] = ()

    @property
    def variables(self) -> tuple[str, ...]:
        ends = (name for pair in (*self.arcs, *self.links) for name in pair)
        return tuple(dict.fromkeys([*ends, *self.lone]))


@dataclass(frozen=True)
class Expect(Statement):
    """The expert's probabilities for a variable's states. Those not named share the rest."""

    variable: str
    chances: tuple[tuple[str, float], ...]
    # How many rows of experience they are worth.
    rows: float
    # The (variable, state) pairs under which they hold.
    given: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class PriorTable:
    """One variable's CPT in a prior network."""

    variable: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    # The variable's own state changes fastest, then its last parent's.
    probabilities: tuple[float, ...]


@dataclass(frozen=True)
class PriorNetwork(Statement):
    """A whole network, over some or all of the variables, that is worth `rows` rows."""

    tables: tuple[PriorTable, ...]
    rows: float


@dataclass(frozen=True)
class Ignore(Statement):
    """The columns to leave out of the network."""

    variables: Selection


@dataclass(frozen=True)
class Condition:
    """A test of one column. = and != take any number of values, and another sign one number."""

    column: str
    sign: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class Exclude(Statement):
    """The rows not to learn from: those that meet every condition."""

    conditions: tuple[Condition, ...] = ()
    # Only among these (first, last) rows of the table, which are numbered from 1.
    ranges: tuple[tuple[int, int], ...] = ()
    # Only this share of them, spread evenly over the table.
    share: float = 1.0


@dataclass(frozen=True)
class Prefer(Statement):
    """The rows to learn first, selected as in `Exclude`. Each counts as `weight` rows."""

    conditions: tuple[Condition, ...] = ()
    ranges: tuple[tuple[int, int], ...] = ()
    weight: float = 1.0


@dataclass(frozen=True)
class Intervention(Statement):
    """The column that says which variable was set in each row, by name or by column number."""

    column: str


@dataclass(frozen=True)
class LimitParents(Statement):
    """The most parents that each of these variables may have."""

    most: int
    variables: Selection = Wildcard()


@dataclass(frozen=True)
class ModelClass(Statement):
    """The class of networks: any DAG, or a forest, in which a variable has at most one parent."""

    forest: bool


@dataclass(frozen=True)
class FixForm(Statement):
    """The form in which these variables depend on their parents, instead of the best fitting.

    A wildcard or a group takes just the variables that the form suits.
    """

    variables: Selection
    form: Form

    def __post_init__(self) -> None:
        super().__post_init__()
        # A script may give the form by its name. An unknown one is refused with the other checks.
        if self.form in list(Form):
            object.__setattr__(self, "form", Form(self.form))


OPERATORS = ("add", "delete", "reverse", "move", "kick")


@dataclass(frozen=True)
class Without(Statement):
    """The `OPERATORS` that the search must not use."""

    operators: tuple[str, ...]


class Dial(Enum):
    """A number that steers the learning. The value is its words in the knowledge language."""

    PENALTY = "penalty"
    EFFORT = "search effort"
    BEAM = "search beam"
    ARC_STEP = "search step arcs"
    MOVE_STEP = "search step move"
    KICK_STEP = "search step kick"


@dataclass(frozen=True)
class Tune(Statement):
    """The value of one `Dial`."""

    dial: Dial
    value: float


# The statements that claim something about the graph, which every network shown must obey.
STRUCTURAL = (Require, Forbid, NoCauses, NoEffects, OnlyParents, Order, Structure)
# For these, `since` and `until` select the rows that they apply to, not when they hold.
ABOUT_ROWS = (Exclude, Prefer, Intervention)


def is_structural(statement: Statement) -> bool:
    """Whether the statement is a hard constraint on the graph."""
    is_guess = isinstance(statement, Structure) and statement.extent is Extent.GUESS
    return isinstance(statement, STRUCTURAL) and not is_guess


def speaks_of_structure(statement: Statement) -> bool:
    """Whether it favours some networks over others, firmly or softly."""
    return isinstance(statement, (*STRUCTURAL, Believe, HiddenCause, Expect, PriorNetwork))


def terms_of(selection: Selection) -> tuple[Term, ...]:
    """The selection as a tuple, even if it is a single term."""
    return selection if isinstance(selection, tuple) else (selection,)


def meaning(statement: Statement) -> object:
    """A value that two statements share when they say the same, whatever their flags or notes."""
    bare = replace(statement, fact=False, note="", enabled=True)
    stage = (type(bare), bare.since, bare.until)
    match bare:
        case Order(tiers):
            return (*stage, *map(frozenset, tiers), bare.apart, bare.next_only, bare.arcs_only)
        case Ignore(variables) | NoCauses(variables) | NoEffects(variables):
            return (*stage, frozenset(terms_of(variables)))
        case FixForm(variables, form):
            return (*stage, frozenset(terms_of(variables)), form)
        case (
            Require(first, second, Relation.LINK)
            | Forbid(first, second, Relation.LINK)
            | HiddenCause(first, second)
        ):
            return (*stage, frozenset(frozenset(terms_of(side)) for side in (first, second)))
    return bare


def _frozen(value: object) -> object:
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    return frozenset(value) if isinstance(value, set) else value
