"""The typed lines of probabilities that do not sum to 1 yet, and so are not in the model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from bandoler_gui.network.network import Network


@dataclass(frozen=True)
class UnfinishedLine:
    """One such line, with enough of its family to tell whether it still has a place."""

    variable: str
    # Each parent's name and number of states.
    parents: tuple[tuple[str, int], ...]
    is_noisy: bool
    line: int
    chances: tuple[float, ...]

    @classmethod
    def from_json(cls, plain: Mapping[str, Any]) -> Self:
        parents = tuple((str(name), int(size)) for name, size in plain["parents"])
        chances = tuple(map(float, plain["chances"]))
        line = int(plain["line"])
        return cls(str(plain["variable"]), parents, bool(plain["is_noisy"]), line, chances)

    def fits(self, model: Network) -> bool:
        if self.variable not in model.names:
            return False
        child, sizes = model.index(self.variable), model.sizes
        parents = tuple((model.names[each], sizes[each]) for each in model.dag.parents[child])
        family = (parents, self.variable in model.noisy, sizes[child])
        return family == (self.parents, self.is_noisy, len(self.chances))

    def renamed(self, names: Mapping[str, str]) -> Self:
        parents = tuple((names.get(name, name), size) for name, size in self.parents)
        return replace(self, variable=names.get(self.variable, self.variable), parents=parents)


def unfinished_variables(lines: Iterable[UnfinishedLine], model: Network | None) -> list[str]:
    """The variables whose grids show such a line."""
    return list(dict.fromkeys(each.variable for each in lines if model and each.fits(model)))
