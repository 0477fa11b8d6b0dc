"""Reduces an influence diagram to its chance nodes."""

from collections.abc import Sequence

from bandoler_gui.formats.common.declarations import Declaration, Definition, fill_evenly
from bandoler_gui.support.phrases import listed


def chance_part(
    declarations: Sequence[Declaration], definitions: Sequence[Definition], notes: list[str]
) -> tuple[list[Declaration], list[Definition]]:
    """The chance nodes, and as even roots the decisions on which their tables depend.

    Averaging a decision out would lose those tables, and the dependence among its effects.
    """
    others = {found.name: found.kind for found in declarations if found.kind != "chance"}
    families = [block for block in definitions if block.child not in others]
    parents = {parent for block in families for parent in block.parents}
    roots = [found for found in declarations if found.kind == "decision" and found.name in parents]
    dropped = others.keys() - {root.name for root in roots}
    sentences = ["This is an influence diagram, and it was opened as its chance nodes."]
    if dropped:
        names = [f'the {kind} "{name}"' for name, kind in others.items() if name in dropped]
        sentences.append(f"Left out {listed(names)}.")
    if roots:
        names = [f'"{root.name}"' for root in roots]
        sentences.append(
            f"Their tables depend on deciding {listed(names)}, so each such decision is a variable "
            "with no parents and equally likely choices. Set it before reading any probability."
        )
    if others:
        notes.append(" ".join(sentences))
    families += [Definition(root.line, root.name, (), fill_evenly) for root in roots]
    return [found for found in declarations if found.name not in dropped], families
