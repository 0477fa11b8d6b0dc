"""Compiles `form` statements: which variables a form suits, and which it fixes."""

from collections.abc import Iterator, Sequence

from bandoler_gui.data.encoded.schema import Column
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.statements import FixForm, Statement
from bandoler_gui.network.regression.forms import Form
from bandoler_gui.network.regression.terms import MOST_STATES


def suits(form: Form, column: Column) -> bool:
    """Whether the form is for that kind of column. Later rows never make this false."""
    match form:
        case Form.LINEAR:
            return column.cuts is not None or column.scale is not None
        case Form.CURVED:
            return column.cuts is not None
        case Form.LOGISTIC:
            return not column.terms.is_number
    return True


def why_no_terms(column: Column) -> str | None:
    """Why the column can take no part in a regression, or None if it can."""
    if (states := column.terms.states) > MOST_STATES and not column.terms.is_number:
        return f"{column.variable.name} has {states} states, and a regression takes {MOST_STATES}"
    return f"{column.variable.name} has only one state" if states < 2 else None


def obstacle(form: Form, column: Column) -> str | None:
    """Why a column that the form suits cannot take it as things stand, or None if it can."""
    if form is Form.TABLE:
        return None
    if form is Form.LOGISTIC or column.terms.scale is not None:
        return why_no_terms(column)
    return f"{column.variable.name} has a state with no place in its order, such as missing values"


def suited(statement: FixForm, scope: Scope) -> list[int]:
    """The selected variables that the statement's form suits."""
    columns = scope.schema.columns
    return [v for v in scope.numbers(statement.variables) if suits(statement.form, columns[v])]


def fixed_forms(knowledge: Sequence[Statement], scope: Scope) -> Iterator[tuple[int, Form]]:
    """Each variable whose form a statement fixes, with that form."""
    for statement in knowledge:
        if isinstance(statement, FixForm):
            for variable in suited(statement, scope):
                if obstacle(statement.form, scope.schema.columns[variable]) is None:
                    yield variable, statement.form
