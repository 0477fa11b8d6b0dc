"""The table of forms: for each kind of statement, its plain name and the inputs for its fields."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.knowledge import statements as said
from bandoler_gui.knowledge.checks.validation import DIAL_RANGES, MOST_PRIOR_ROWS
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.language.plain_words import OPERATOR_WORDS
from bandoler_gui.knowledge.statements import Dial, Extent, Knowledge, Relation, Statement
from bandoler_gui.network.regression import forms as family
from bandoler_gui.ui.statements.graph_inputs import PriorNetworkInput, StructureInput, TiersInput
from bandoler_gui.ui.statements.inputs import (
    CheckInput,
    ChoiceInput,
    Input,
    ListInput,
    NumberInput,
    OptionalInput,
    TextInput,
)
from bandoler_gui.ui.statements.picker import Picker, variable_picker
from bandoler_gui.ui.statements.row_inputs import (
    ConditionInput,
    ProbabilitiesInput,
    RowRangesInput,
    StateInput,
    VariableInput,
)

MOST_ROWS = 10**12


@dataclass(frozen=True)
class FormContext:
    """The variables and statements from which a form's inputs offer their choices."""

    schema: Schema
    knowledge: Knowledge

    def picker(self, prompt: str) -> Picker:
        groups = tuple(s.name for s in self.knowledge if isinstance(s, said.Group) and s.enabled)
        return variable_picker(Scope(self.knowledge, self.schema), groups, prompt)


@dataclass(frozen=True)
class Field:
    """One labelled input of a form."""

    # The statement's field. An input for several, named with spaces between, gives a tuple.
    names: str
    label: str
    make: Callable[[FormContext], Input]


@dataclass(frozen=True)
class Form:
    """The editor's page for one kind of statement."""

    title: str
    advice: str
    kind: type[Statement]
    fields: tuple[Field, ...]
    # The fields that the form itself settles.
    fixed: Mapping[str, object] = field(default_factory=dict)

    def suits(self, statement: Statement) -> bool:
        settled = (getattr(statement, name) == value for name, value in self.fixed.items())
        return type(statement) is self.kind and all(settled)


def _variables(names: str, label: str, prompt: str = "Choose one or more variables") -> Field:
    return Field(names, label, lambda context: context.picker(prompt))


def _pair(*relations: str) -> tuple[Field, ...]:
    texts = dict(zip(Relation, relations, strict=False))
    return (
        _variables("first", "Variable"),
        Field("relation", "", lambda _: ChoiceInput(texts)),
        _variables("second", "Variable"),
    )


def _dial(dial: Dial, title: str, advice: str, label: str, start: float) -> Form:
    value = Field("value", label, lambda _: NumberInput(*DIAL_RANGES[dial], start))
    return Form(title, advice, said.Tune, (value,), {"dial": dial})


_HOLDS = ("is a direct cause of", "is linked, one way or the other, with")
_WORTH = Field(
    "rows", "Worth as much as", lambda _: NumberInput(0.001, MOST_PRIOR_ROWS, 50, " rows")
)
_ROWS = (
    Field(
        "conditions", "Rows in which", lambda c: ListInput(lambda: ConditionInput(c.schema), "And")
    ),
    Field("ranges", "Among", lambda _: RowRangesInput()),
)
_EXTENTS = {
    Extent.AT_LEAST: "At least these arcs, and perhaps more",
    Extent.EXACTLY: "Exactly these arcs, and no others among their variables",
    Extent.GUESS: "A first guess, which the data may change",
}
_SHAPES = {True: "A forest: at most one direct cause each", False: "Any network without a cycle"}
_FAMILY_FORMS = {
    family.Form.LINEAR: "Linear: for a number or an ordered scale",
    family.Form.CURVED: "Curved: for a number",
    family.Form.LOGISTIC: "Logistic: for a variable with states",
    family.Form.TABLE: "A full table: for any variable",
}

FORMS: dict[str, tuple[Form, ...]] = {
    "Causes": (
        Form("One causes another", "Every network will have it, whatever the data say.",
             said.Require, _pair(*_HOLDS, "leads, directly or through others, to")),
        Form("One does not cause another", "No network will have it, whatever the data say.",
             said.Forbid, _pair("is not a direct cause of", "is not directly linked with",
                                "does not lead, even through others, to")),
        Form("Two share a hidden cause", "Something that was not recorded acts on both. They may "
             "then be linked, and the link is drawn as not causal.",
             said.HiddenCause, (_variables("first", "Variable"), _variables("second", "And"))),
        Form("It has no causes", "Nothing in this table acts on it, as with age or sex.",
             said.NoCauses, (_variables("variables", "Variable"),)),
        Form("It has no effects", "It acts on nothing in this table, as with a final outcome.",
             said.NoEffects, (_variables("variables", "Variable"),)),
        Form("Only these may cause it", "The data choose among them, and may choose none.",
             said.OnlyParents, (_variables("children", "Variable"),
                                _variables("parents", "Possible causes"))),
        Form("Some come before others", "Nothing in a later tier can cause anything in an earlier "
             "one. The earliest tier is at the top.", said.Order,
             (Field("tiers apart next_only", "",
                    lambda c: TiersInput(lambda: c.picker("Choose a tier's variables"))),
              Field("arcs_only", "", lambda _: CheckInput("Forbid only direct arcs backwards")))),
        Form("I know part of the network", "Add its arcs here, or load them from a file.",
             said.Structure,
             (Field("extent", "It is", lambda _: ChoiceInput(_EXTENTS)),
              Field("arcs links lone", "Arcs", lambda c: StructureInput(c.schema)))),
    ),
    "Beliefs": (
        Form("One may cause another", "It tips the balance, and enough rows overrule it. Saying "
             "nothing is 33% for a cause and 67% for a link; less speaks against it.", said.Believe,
             (*_pair(*_HOLDS),
              Field("probability", "How likely",
                    lambda _: NumberInput(1e-5, 1 - 1e-5, 0.8, " %", 100)),
              Field("fading", "Fading", lambda _: OptionalInput(
                  "Halve its weight every", NumberInput(1, MOST_ROWS, 1000, " rows"))))),
        Form("I know its probabilities", "They count as imagined rows beside the real ones.",
             said.Expect,
             (Field("variable chances", "Variable", lambda c: ProbabilitiesInput(c.schema)),
              Field("given", "Only when",
                    lambda c: ListInput(lambda: StateInput(c.schema), "A condition", 0)),
              _WORTH)),
        Form("I have an earlier network", "Its arcs and probabilities count as imagined rows "
             "beside the real ones. Its variables must be named as in the table.",
             said.PriorNetwork,
             (Field("tables", "Network", lambda _: PriorNetworkInput()), _WORTH)),
    ),
    "Rows and columns": (
        Form("Leave out variables", "They stay in the table, but not in the network.",
             said.Ignore, (_variables("variables", "Variables"),)),
        Form("Leave out rows", "Rows that were learned already are taken back.",
             said.Exclude, _ROWS),
        Form("Learn some rows first", "For cases that you trust most. They may also count more.",
             said.Prefer, (*_ROWS, Field("weight", "Each counts as",
                                         lambda _: NumberInput(0.001, 1000, 1.0, " rows")))),
        Form("A column records experiments", "In each row it names or numbers the variable that "
             "was set on purpose, with 0 or a blank for none. Such a row says nothing about that "
             "variable's causes.", said.Intervention,
             (Field("column", "Column", lambda c: VariableInput(c.schema, "Choose a column")),)),
        Form("Name a group of variables", "Other statements can then speak of them all at once.",
             said.Group,
             (Field("name", "Name", lambda _: TextInput("Such as Habits", "Name the group")),
              _variables("variables", "Variables"))),
    ),
    "The search": (
        Form("Limit the number of causes", "Fewer causes keep the tables small and readable.",
             said.LimitParents,
             (Field("most", "At most", lambda _: NumberInput(0, 100_000, 3, " direct causes")),
              Field("variables", "", lambda c: OptionalInput(
                  "Only for", c.picker("Choose one or more variables"), said.Wildcard())))),
        Form("Choose the network's shape", "A forest is simple, and needs few rows.",
             said.ModelClass, (Field("forest", "Shape", lambda _: ChoiceInput(_SHAPES)),)),
        Form("Fix a variable's form", "How it depends on its causes. Otherwise the adaptive score "
             "chooses the form that fits best.", said.FixForm,
             (_variables("variables", "Variables"),
              Field("form", "Form", lambda _: ChoiceInput(_FAMILY_FORMS)))),
        _dial(Dial.PENALTY, "Prefer fewer or more arcs",
              "Above 1, an arc needs more evidence than usual; below 1, less.", "Penalty", 2.0),
        _dial(Dial.EFFORT, "Search harder or quicker",
              "1 is the usual effort. Only the lattice learner uses it.", "Effort", 2.0),
        _dial(Dial.BEAM, "Pursue several networks",
              "More at once is slower, and less likely to miss the best.", "Networks", 4),
        Form("Do without some steps", "The hc learner adds, deletes and reverses arcs. The lattice "
             "learner moves variables in an order, and kicks it to escape a dead end.",
             said.Without,
             (Field("operators", "Do not", lambda _: Picker(OPERATOR_WORDS, "Choose the steps")),)),
        _dial(Dial.ARC_STEP, "Size of an arc step",
              "How many arcs the hc learner may change as one step.", "Arcs", 2),
        _dial(Dial.MOVE_STEP, "Size of a move",
              "How far the lattice learner may move a variable in its order.", "Places", 5),
        _dial(Dial.KICK_STEP, "Size of a kick",
              "How many variables the lattice learner may displace at once.", "Variables", 3),
    ),
}  # fmt: skip
ALL_FORMS = tuple(form for forms in FORMS.values() for form in forms)
