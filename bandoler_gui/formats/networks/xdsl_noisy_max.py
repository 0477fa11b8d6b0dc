"""GeNIe's noisy-MAX nodes, whose child lists its highest state first.

<parameters> has a line for each state of each parent, in the order of <strengths>, and then the
leak. The last state in that order is the parent's "distinguished" one, which has no effect.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from bandoler_gui.formats.common.file_errors import FormatError
from bandoler_gui.formats.common.table_draft import TableDraft
from bandoler_gui.formats.common.xml_tree import add, line_of, text_of
from bandoler_gui.network.editing.checks import SUM_TOLERANCE
from bandoler_gui.network.editing.draft import NetworkDraft
from bandoler_gui.network.network import Network
from bandoler_gui.network.noisy_max import NoisyMax, lines_of
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.phrases import listed


def read_noisy_max(node: Element, child: Variable, sizes: Mapping[str, int]) -> NoisyMax:
    """The node's noisy-MAX, given the number of states of each of its parents."""
    name, line, states = child.name, line_of(node), len(child.states)
    words, count = text_of(node, "parameters").split(), sum(sizes.values()) + 1
    lines = TableDraft(child, (), line).numbers(words, count * states, line).reshape(count, states)
    if (lines < 0).any() or (np.abs(lines.sum(axis=1) - 1) > SUM_TOLERANCE).any():
        raise FormatError(line, f'the noisy-MAX parameters of "{name}" are not probabilities.')
    strengths, causes, start = text_of(node, "strengths").split(), {}, 0
    for parent, size in sizes.items():
        numbers = [str(state) for state in range(size)]
        order = strengths[start : start + size] if strengths else numbers
        if sorted(order) != sorted(numbers):
            raise FormatError(line, f'the strengths of "{name}" must rank each parent state once.')
        causes[parent] = lines_of(lines[[start + order.index(number) for number in numbers]])
        start += size
    return NoisyMax(lines_of(lines)[-1], causes, tuple(reversed(range(states))))


def usual_strengths(noisy: NoisyMax) -> str:
    """The <strengths> that keep each parent's states in order, but for an off state at the end."""
    words = []
    for lines in noisy.causes.values():
        off = max(range(len(lines)), key=lambda state: (lines[state] == noisy.off, state))
        words += [*(state for state in range(len(lines)) if state != off), off]
    return " ".join(map(str, words))


def add_noisy_max(node: Element, noisy: NoisyMax, strengths: str | None) -> None:
    """Adds the node's <strengths> and <parameters>, with the file's own strengths if they fit."""
    usual = usual_strengths(noisy)
    orders = _orders(noisy, strengths or usual) or _orders(noisy, usual)
    pairs = zip(noisy.causes.values(), orders, strict=True)
    lines = [*(own[state] for own, order in pairs for state in order), noisy.leak]
    if noisy.causes:
        add(node, "strengths", " ".join(str(state) for order in orders for state in order))
    add(node, "parameters", " ".join(repr(number) for line in lines for number in line))


def _orders(noisy: NoisyMax, strengths: str) -> Sequence[Sequence[int]]:
    """Each parent's states in the order of these strengths; or none, if they rank no states."""
    words, orders = strengths.split(), []
    for lines in noisy.causes.values():
        order, words = words[: len(lines)], words[len(lines) :]
        if sorted(order) != sorted(map(str, range(len(lines)))):
            return []
        orders.append(list(map(int, order)))
    return orders


def as_genie_has_them(network: Network, notes: list[str]) -> tuple[Network, dict[str, NoisyMax]]:
    """The network with each noisy child's highest state first, and the families GeNIe can hold."""
    turned = []
    for name, noisy in network.noisy.items():
        old, order = network.variable(name), list(reversed(noisy.order))
        if order != sorted(order) and _fits(network, name):
            draft = NetworkDraft(network)
            new = replace(old, states=tuple(old.states[state] for state in order), cuts=None)
            draft.restate(new, np.eye(len(order))[:, order])
            network = draft.finish()
            turned.append(f'"{name}"')
    if turned:
        notes.append(
            f"Reordered the states of {listed(turned)}: GeNIe lists the highest one first."
        )
    fitting = {name: own for name, own in network.noisy.items() if _fits(network, name)}
    return network, {name: own.with_off_states() for name, own in fitting.items()}


def _fits(network: Network, name: str) -> bool:
    """Whether each parent can have an off state, and no member needs a padding state."""
    noisy = network.noisy[name].with_off_states()
    has_off = all(len(lines) > 1 and noisy.off in lines for lines in noisy.causes.values())
    return has_off and len(noisy.leak) > 1
