"""A lazy, sparse AD-tree (Moore and Lee) behind the counts interface, for rows of weight 1.

A node stands for the rows that match some values. Its branch for a later variable is made when a
table first needs it, and takes in new rows only when one needs it again. A branch has no node for
a state that no row has, nor for its most common state, whose counts come by subtraction.
"""

from collections.abc import Sequence

import numba
import numpy as np

from bandoler_gui.counts.families import NO_PARENT, Families
from bandoler_gui.counts.store import Counts
from bandoler_gui.counts.tables import Tables, empty_tables
from bandoler_gui.data.encoded.block import Block
from bandoler_gui.support.arrays import Codes, Floats, Ints

# A node with no more rows than this has no branches: its rows are counted directly.
_LEAF_ROWS = 16
# The whole tree is one array of integers, in which 0 is no address. Its first cell is its length.
_ROOT = 1
# A node: how many rows it has, the address of their numbers, the room there, and its branches.
_COUNT, _ROWS, _ROOM, _BRANCHES = range(4)
_NODE_CELLS = 4
# A branch: how many of its node's rows it has shared out, its common state, then a node a state.
_SHARED, _COMMON, _CHILDREN = range(3)


class AdTreeCounts(Counts):
    """One thread at a time may ask it for tables."""

    def __init__(self, sizes: Sequence[int], most_bytes: int = 2**31) -> None:
        super().__init__(sizes)
        # Pages that are never written take no memory.
        self._tree = np.zeros(most_bytes // 4, np.int32)
        self._tree[0] = _ROOT + _NODE_CELLS

    @property
    def tree_bytes(self) -> int:
        return 4 * int(self._tree[0])

    def append(self, block: Block) -> None:
        if block.weight != 1 or block.family_mask is not None:
            raise ValueError("The AD-tree holds only rows that count once for every variable.")
        start = self.stop
        super().append(block)
        _add_rows(self._tree, start, self.stop)

    def tables(self, families: Families) -> Tables:
        return self._tables(families, np.column_stack([families.parents, families.children]))

    def expansions(
        self, bases: Families, most_configurations: Floats, variables: Ints
    ) -> tuple[Tables, Ints, Ints]:
        sizes = self.sizes[variables]
        is_parent = (bases.parents[:, :, None] == variables).any(axis=1)
        fits = bases.configurations(self.sizes)[:, None] * sizes <= most_configurations[:, None]
        is_new = fits & (sizes > 1) & (bases.children[:, None] != variables)
        base, column = np.nonzero(is_parent | is_new)
        toggled = variables[column]
        # An added parent is the table's first axis.
        axes = np.column_stack([toggled, bases.parents[base], bases.children[base]])
        axes[(axes == toggled[:, None]) & is_parent[base, column, None]] = NO_PARENT
        return self._tables(bases[base].toggled(toggled), axes), base, toggled

    def _tables(self, families: Families, axes: Ints) -> Tables:
        tables, codes = empty_tables(families, self.sizes), self._rows.packed.codes
        _count(self._tree, codes, self.sizes, axes, tables.counts, tables.starts)
        return tables


@numba.njit(_nrt=False)
def _allocate(tree: Ints, cells: int) -> int:
    address = tree[0]
    if address + cells > len(tree):
        raise MemoryError("The AD-tree is full.")
    tree[0] += cells
    return address


@numba.njit(_nrt=False)
def _push(tree: Ints, node: int, row: int) -> None:
    count = tree[node + _COUNT]
    if count == tree[node + _ROOM]:
        old, new = tree[node + _ROWS], _allocate(tree, 2 * count + 4)
        for index in range(count):
            tree[new + index] = tree[old + index]
        tree[node + _ROWS], tree[node + _ROOM] = new, 2 * count + 4
    tree[tree[node + _ROWS] + count] = row
    tree[node + _COUNT] += 1


@numba.njit
def _add_rows(tree: Ints, start: int, stop: int) -> None:
    for row in range(start, stop):
        _push(tree, _ROOT, row)


@numba.njit(_nrt=False)
def _new_branch(tree: Ints, column: Codes, states: int, node: int) -> int:
    branch = _allocate(tree, _CHILDREN + states)
    # The children's cells first hold a tally, which finds the common state and their room.
    children = tree[branch + _CHILDREN :][:states]
    for row in tree[tree[node + _ROWS] :][: tree[node + _COUNT]]:
        children[column[row]] += 1
    for state in range(states):
        if children[state] > children[tree[branch + _COMMON]]:
            tree[branch + _COMMON] = state
    children[tree[branch + _COMMON]] = 0
    for state in range(states):
        room = children[state]
        if room > 0:
            child = _allocate(tree, _NODE_CELLS + room)
            children[state] = child
            tree[child + _ROWS] = child + _NODE_CELLS
            tree[child + _ROOM] = room
    return branch


@numba.njit(_nrt=False)
def _branch(tree: Ints, codes: Codes, sizes: Ints, node: int, variable: int) -> int:
    """The node's branch for a variable, with all the node's rows shared out."""
    if not tree[node + _BRANCHES]:
        tree[node + _BRANCHES] = _allocate(tree, len(sizes))
    slot, rows, count = tree[node + _BRANCHES] + variable, tree[node + _ROWS], tree[node + _COUNT]
    if not tree[slot]:
        tree[slot] = _new_branch(tree, codes[variable], sizes[variable], node)
    branch = tree[slot]
    for index in range(tree[branch + _SHARED], count):
        row = tree[rows + index]
        state = codes[variable, row]
        if state != tree[branch + _COMMON]:
            if not tree[branch + _CHILDREN + state]:
                tree[branch + _CHILDREN + state] = _allocate(tree, _NODE_CELLS)
            _push(tree, tree[branch + _CHILDREN + state], row)
    tree[branch + _SHARED] = count
    return branch


@numba.njit(
    "void(int32[::1], uint8[:, ::1], int64[::1], int64, int64[::1], float64[::1])", _nrt=False
)
def _fill(tree: Ints, codes: Codes, sizes: Ints, node: int, members: Ints, table: Floats) -> None:
    """Count the node's rows into an empty table over these variables, which are in rising order."""
    if not len(members):
        table[0] = tree[node + _COUNT]
    elif tree[node + _COUNT] <= _LEAF_ROWS:
        for index in range(tree[node + _COUNT]):
            cell = 0
            for member in members:
                cell = cell * sizes[member] + codes[member, tree[tree[node + _ROWS] + index]]
            table[cell] += 1
    else:
        branch = _branch(tree, codes, sizes, node, members[0])
        width = len(table) // sizes[members[0]]
        common = table[tree[branch + _COMMON] * width :][:width]
        _fill(tree, codes, sizes, node, members[1:], common)
        for state in range(sizes[members[0]]):
            child = np.int64(tree[branch + _CHILDREN + state])
            if child > 0:
                part = table[state * width :][:width]
                _fill(tree, codes, sizes, child, members[1:], part)
                for cell in range(width):
                    common[cell] -= part[cell]


@numba.njit
def _count(tree: Ints, codes: Codes, sizes: Ints, axes: Ints, counts: Floats, starts: Ints) -> None:
    """Fill each table in the tree's order of variables, then move its cells to their own axes."""
    strides, states = np.zeros(len(sizes), np.int64), np.zeros(axes.shape[1], np.int64)
    for index in range(len(axes)):
        members, cells = axes[index][axes[index] != NO_PARENT], 1
        for member in members[::-1]:
            strides[member], cells = cells, cells * sizes[member]
        members.sort()
        table, place = np.zeros(cells), starts[index]
        _fill(tree, codes, sizes, _ROOT, members, table)
        for cell in range(cells):
            counts[place] = table[cell]
            for axis in range(len(members) - 1, -1, -1):
                member = members[axis]
                states[axis], place = states[axis] + 1, place + strides[member]
                if states[axis] < sizes[member]:
                    break
                states[axis], place = 0, place - sizes[member] * strides[member]
