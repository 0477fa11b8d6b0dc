"""D-separation: whether one variable tells about another, and by which open paths."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise

from bandoler_gui.graphs.dag import Dag
from bandoler_gui.graphs.reachability import shortest_path, with_ancestors
from bandoler_gui.network.graph import Pair
from bandoler_gui.network.network import Network
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted, listed

# A variable on a walk, and whether the walk came to it by an arrow's head.
_Visit = tuple[int, bool]
_MOST_STEPS = 20_000


@dataclass(frozen=True)
class OpenPath:
    variables: tuple[str, ...]
    # Each as (parent, child).
    arcs: tuple[Pair, ...]
    # Such as "Cough ← Bronchitis → Breathless".
    text: str
    # What kind of path it is, or which given variable opens it.
    reason: str


@dataclass(frozen=True)
class Separation:
    separated: bool
    # The shortest first.
    paths: tuple[OpenPath, ...]
    # False if there may be open paths beyond those listed.
    complete: bool
    sentence: str


def separation(
    network: Network, first: str, second: str, given: Iterable[str] = (), most_paths: int = 20
) -> Separation:
    names, given = network.names, list(dict.fromkeys(given))
    start, end, known = network.index(first), network.index(second), set(map(network.index, given))
    if start == end:
        raise BandolerError(f'Choose two different variables, not "{first}" twice.')
    for name in (first, second):
        if name in given:
            raise BandolerError(f'"{name}" cannot be both asked about and given.')
    found, complete = _Walks(network.dag, end, known).paths(start, max(most_paths, 1))
    paths = tuple(_described(network.dag, names, path, known) for path in found)
    once = f"Once {listed(given)} {'is' if len(given) == 1 else 'are'} known, " if given else ""
    if paths:
        count = f"{'' if complete else 'at least '}{counted(len(paths), 'open path')}"
        sentence = f"{once}{first} {'still ' * bool(given)}can tell about {second}, by {count}."
    else:
        sentence = f"{once}{first} tells nothing about {second} in this network: no path is open."
    return Separation(not paths, paths, complete, sentence)


def are_separated(dag: Dag, first: int, second: int, given: Collection[int]) -> bool:
    return (first, False) not in _Walks(dag, second, given).steps_left


class _Walks:
    """The open walks that end at one variable."""

    def __init__(self, dag: Dag, end: int, given: Collection[int]) -> None:
        self._dag, self._end, self._given = dag, end, given
        self._opened = with_ancestors(dag, given)
        # The length of the shortest open walk on from each visit that has one.
        self.steps_left: dict[_Visit, int] = {(end, False): 0, (end, True): 0}
        queue = list(self.steps_left)
        for visit in queue:
            variable, by_head = visit
            for before in (dag.parents if by_head else dag.children)[variable]:
                for earlier in ((before, False), (before, True)):
                    if earlier not in self.steps_left and self._passes(earlier, down=by_head):
                        self.steps_left[earlier] = self.steps_left[visit] + 1
                        queue.append(earlier)

    def paths(self, start: int, most: int) -> tuple[list[tuple[int, ...]], bool]:
        """The shortest open paths by A*, and whether they are all that there are."""
        found: list[tuple[int, ...]] = []
        queue: list[tuple[int, int, tuple[int, ...], bool]] = [(0, 0, (start,), False)]
        steps = 0
        while queue and (steps < _MOST_STEPS or not found):
            steps += 1
            *_, path, by_head = heappop(queue)
            if path[-1] == self._end:
                if len(found) == most:
                    return found, False
                found.append(path)
                continue
            for visit in self._onward((path[-1], by_head)):
                if visit[0] not in path and visit in self.steps_left:
                    length = len(path) + self.steps_left[visit]
                    heappush(queue, (length, -len(path), (*path, visit[0]), visit[1]))
        return found, not queue

    def _passes(self, visit: _Visit, *, down: bool) -> bool:
        variable, by_head = visit
        return variable in self._opened if by_head and not down else variable not in self._given

    def _onward(self, visit: _Visit) -> Iterator[_Visit]:
        for down, others in ((True, self._dag.children), (False, self._dag.parents)):
            if self._passes(visit, down=down):
                yield from ((other, down) for other in others[visit[0]])


def _described(
    dag: Dag, names: tuple[str, ...], path: tuple[int, ...], given: set[int]
) -> OpenPath:
    steps = [(a, b, a in dag.parents[b]) for a, b in pairwise(path)]
    turns = [(b, down) for (_, b, down), (*_, then) in pairwise(steps) if down != then]
    if colliders := [variable for variable, down in turns if down]:
        reason = " ".join(_opening(dag, names, collider, given) for collider in colliders)
    elif turns:
        reason = f"{names[turns[0][0]]} leads to both."
    else:
        cause, effect = (path[0], path[-1])[:: 1 if steps[0][2] else -1]
        reason = f"{names[cause]} leads {'directly ' * (len(steps) == 1)}to {names[effect]}."
    return OpenPath(
        tuple(names[variable] for variable in path),
        tuple((names[a], names[b]) if down else (names[b], names[a]) for a, b, down in steps),
        names[path[0]] + "".join(f" {'→' if down else '←'} {names[b]}" for _, b, down in steps),
        reason,
    )


def _opening(dag: Dag, names: tuple[str, ...], collider: int, given: set[int]) -> str:
    routes = (shortest_path(dag, collider, known) for known in sorted(given))
    opener = min(filter(None, routes), key=len)[-1]
    if opener == collider:
        return f"Knowing the common effect {names[collider]} opens it."
    return f"Knowing {names[opener]}, which follows the common effect {names[collider]}, opens it."
