"""Every marginal under random evidence, beside pyAgrum."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import median
from time import perf_counter

import numpy as np
import pyagrum

from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.network.inference.junction_tree import junction_tree
from bandoler_gui.network.inference.marginals import LIVE, THOROUGH, Effort, infer
from bandoler_gui.network.network import Network
from benchmarks import cases
from benchmarks.printing import print_header, print_row

NETWORKS = ("asia", *cases.NETWORKS, "munin")
OBSERVED_SHARE = 0.1
_Evidence = dict[int, int]


def compare_inference(names: Sequence[str]) -> None:
    print_header(
        f"All marginals with {OBSERVED_SHARE:.0%} of the variables observed: median milliseconds",
        *("Network", "Variables", "Tree's cells", "Planning", "BANDOLER", "pyAgrum", "Ratio"),
        *("Largest difference", f"{LIVE.samples:,} samples: time · largest error"),
    )
    for name in names:
        _compare(name)


def _compare(name: str) -> None:
    network, random = cases.network_named(name), np.random.default_rng(0)
    size = len(network.names)
    questions = [
        {int(v): int(case[v]) for v in random.permutation(size)[: round(OBSERVED_SHARE * size)]}
        for case in sample(network, 5 if size > 300 else 21, random).T
    ]
    junction_tree.cache_clear()
    started = perf_counter()
    families = tuple((*parents, child) for child, parents in network.dag.families)
    cells = junction_tree(families, network.sizes, THOROUGH.cells).cells
    planning = 1000 * (perf_counter() - started)
    ours, exact = _timed(lambda evidence: _ours(network, evidence, THOROUGH), questions)
    sampling, guessed = _timed(lambda e: _ours(network, e, Effort(0, LIVE.samples)), questions)
    model = network.to_pyagrum()
    # Each of its engines is kept between questions, as our tree is, and the faster one counts.
    theirs, expected = min(
        (
            _timed(partial(_theirs, kind(model), size), questions)
            for kind in (pyagrum.LazyPropagation, pyagrum.ShaferShenoyInference)
        ),
        key=lambda found: found[0],
    )
    apart = np.abs(exact - expected).max()
    print_row(
        *(name, size, f"{cells:,}", _figure(planning), _figure(ours), _figure(theirs)),
        *(f"{ours / theirs:.2f}", f"{apart:.0e}"),
        f"{_figure(sampling)} · {np.median(np.abs(guessed - exact).max(axis=1)):.3f}",
    )
    if apart > 1e-6:
        raise AssertionError(f"The two tools disagree on {name}.")


def _timed(
    answer: Callable[[_Evidence], list[float]], questions: list[_Evidence]
) -> tuple[float, np.ndarray]:
    times, answers = [], []
    for evidence in questions:
        started = perf_counter()
        answers.append(answer(evidence))
        times.append(1000 * (perf_counter() - started))
    return median(times), np.array(answers)


def _ours(network: Network, evidence: _Evidence, effort: Effort) -> list[float]:
    given = {network.names[v]: network.variables[v].states[s] for v, s in evidence.items()}
    marginals = infer(network, given, effort=effort).marginals
    return [chance for marginal in marginals.values() for chance in marginal.values()]


def _theirs(engine: pyagrum.LazyPropagation, size: int, evidence: _Evidence) -> list[float]:
    engine.setEvidence(evidence)
    engine.makeInference()
    return [chance for v in range(size) for chance in engine.posterior(v).toarray().tolist()]


def _figure(milliseconds: float) -> str:
    return f"{milliseconds:,.0f}" if milliseconds >= 10 else f"{milliseconds:.1f}"
