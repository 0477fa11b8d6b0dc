"""Why a family that the statements require is too large to be learned, in plain words."""

from collections.abc import Iterator, Mapping
from math import prod

from bandoler_gui.counts.limits import MAX_REQUIRED_CELLS, MAX_REQUIRED_SLOPES
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.graphs.dag import Dag, Family
from bandoler_gui.knowledge.compile.form_compiler import why_no_terms
from bandoler_gui.network.regression.forms import Form


def oversized_tables(required: Dag, schema: Schema) -> Iterator[tuple[Family, str]]:
    """Each family that is too large for a table, with the words that say so."""
    sizes = [len(variable.states) for variable in schema.variables]
    for child, parents in required.families:
        if (cells := prod(sizes[member] for member in (*parents, child))) > MAX_REQUIRED_CELLS:
            need = f"the table of {schema.names[child]} would need {cells:,} probabilities"
            yield (child, parents), f"{need}, and the limit is {MAX_REQUIRED_CELLS:,}"


def oversized_families(required: Dag, schema: Schema, forms: Mapping[int, Form]) -> Iterator[str]:
    """The words for each family that can be neither a table nor a regression."""
    for family, too_large in oversized_tables(required, schema):
        if forms.get(family[0]) is Form.TABLE:
            yield f"{too_large}; if its form were not fixed, it could be a regression"
        elif reason := _why_no_regression(family, schema):
            yield f"{too_large}; nor can it be a regression, as {reason}"


def _why_no_regression(family: Family, schema: Schema) -> str | None:
    (child, parents), columns = family, schema.columns
    for member in (child, *parents):
        if reason := why_no_terms(columns[member]):
            return f"{reason} (leave it out of this family, or merge some states)"
    slopes = columns[child].terms.linear * sum(columns[parent].terms.linear for parent in parents)
    if slopes > MAX_REQUIRED_SLOPES:
        return (
            f"that would need {slopes:,} coefficients, and the limit is {MAX_REQUIRED_SLOPES:,} "
            "(require fewer parents, or merge some states)"
        )
    return None
