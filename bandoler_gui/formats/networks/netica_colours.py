"""Netica's node sets, by which it colours nodes.

The net lists each set's members, and its `visual` block gives sets their colours. Of a node's
sets, the last one there that has a colour wins.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from bandoler_gui.formats.common.block_syntax import SyntaxBlock
from bandoler_gui.formats.common.export import ExportedVariable

_COLOUR = re.compile(r"0x[0-9a-f]{0,2}([0-9a-f]{6})")
# The sets that we make for colours.
_OURS = re.compile(r"Colour_[0-9a-f]{6}")


@dataclass(frozen=True)
class NodeSets:
    """By node, its colour, and the user's own sets that it is in."""

    colours: Mapping[str, str]
    members: Mapping[str, Sequence[str]]

    @classmethod
    def found_in(cls, network: SyntaxBlock) -> Self:
        sets = defaultdict(list)
        for block in _sets(network):
            for node in block["Nodes"].words:
                sets[node].append(block.head[1])
        palette = _palette(network.inner("visual"))
        return cls(
            {node: _colour(own, palette) for node, own in sets.items()},
            {
                node: [name for name in own if not _OURS.fullmatch(name)]
                for node, own in sets.items()
            },
        )

    @staticmethod
    def is_ours(block: SyntaxBlock) -> bool:
        return block.head[0] == "NodeSet" and bool(_OURS.fullmatch(block.head[-1]))

    @staticmethod
    def statements(
        visual: SyntaxBlock, variables: Sequence[ExportedVariable]
    ) -> tuple[list[str], list[str]]:
        """The colours to add to the `visual` block, and the members of every set."""
        palette, sets = _palette(visual), defaultdict(list)
        for variable in variables:
            own = re.findall(r"\w+", variable.details.get("sets", ""))
            if (colour := variable.shown.colour.lower()) != _colour(own, palette):
                own = (
                    [*own, f"Colour_{colour[1:]}"]
                    if colour
                    else [s for s in own if s not in palette]
                )
            for name in own:
                sets[name].append(variable.name)
        return (
            [
                f"NodeSet {name} {{Color = 0x00{name[-6:]};}};"
                for name in sets
                if _OURS.fullmatch(name)
            ],
            [f"NodeSet {name} {{Nodes = ({', '.join(nodes)});}};" for name, nodes in sets.items()],
        )


def _sets(holder: SyntaxBlock) -> list[SyntaxBlock]:
    return [block for block in holder.blocks if block.head[0] == "NodeSet" and block.head[1:]]


def _palette(visual: SyntaxBlock) -> dict[str, str]:
    found = (
        (block.head[1], _COLOUR.fullmatch(block.text("Color").lower())) for block in _sets(visual)
    )
    return {name: f"#{colour[1]}" for name, colour in found if colour}


def _colour(sets: Iterable[str], palette: Mapping[str, str]) -> str:
    return next((palette[name] for name in reversed(list(palette)) if name in sets), "")
