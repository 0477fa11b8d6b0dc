"""How near a sparse table comes to the truth, and how often its intervals hold it.

The rows are synthetic. For most figures they have four three-level parents of a two-state
child, all stated as required.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from bandoler_gui.data.feeds.table import Table
from bandoler_gui.network.estimation import posterior_mean
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.study.inquiries.tables import TableOf
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.study import Study
from bandoler_gui.support.arrays import Floats
from benchmarks.cases import NETWORKS, network_named
from benchmarks.printing import print_header, print_row

# How the child's log odds follow from its parents.
KINDS = ("additive", "half additive", "parity")
REQUIRED = "require a, b, c, d -> y"
_LEVELS = np.array(["blue", "green", "red"])
_HELD_OUT = 20_000


class Accuracy(NamedTuple):
    """Means over a table's lines, and over seeds."""

    error: float
    # The share of the 95% intervals that hold the truth, and their width.
    coverage: float
    width: float


def sparse_family(kind: str, rows: int, seed: int) -> tuple[pa.Table, Floats]:
    """The rows, and the true chance of "yes" on each line."""
    random, lines = np.random.default_rng(seed), np.array(list(product(range(3), repeat=4)))
    additive = random.normal(0, 0.8, (4, 3))[range(4), lines].sum(axis=1)
    parity = np.where(lines[:, :2].sum(axis=1) % 2, 2.0, -2.0)
    logits = {"additive": additive, "half additive": additive + parity / 2, "parity": parity}[kind]
    truth, drawn = 1 / (1 + np.exp(-logits)), random.integers(len(lines), size=rows)
    columns = dict(zip("abcd", _LEVELS[lines[drawn].T], strict=True))
    return pa.table(
        columns | {"y": np.where(random.random(rows) < truth[drawn], "yes", "no")}
    ), truth


def table_accuracy(
    kind: str, rows: int = 300, seeds: Iterable[int] = range(1, 21), score: str = "adaptive"
) -> Accuracy:
    """The accuracy of the child's table."""
    found = []
    for seed in seeds:
        frame, truth = sparse_family(kind, rows, seed)
        study = Study(frame, Settings(score=score, dialogue=False), REQUIRED)
        study.run()
        table = TableOf("y")(study)
        chances, low, high = table.probabilities[:, 1], table.low[:, 1], table.high[:, 1]
        found.append([abs(chances - truth), (low <= truth) & (truth <= high), high - low])
    return Accuracy(*np.mean(found, axis=(0, 2)).tolist())


def compare_tables(seeds: Sequence[int]) -> None:
    """Shrunk tables beside plain ones: on a sparse family, and on the public networks."""
    title = "Four parents on 300 rows: mean error · coverage of 95% intervals"
    print_header(title, "The child's log odds", "adaptive", "qnml")
    for kind in KINDS:
        found = (table_accuracy(kind, seeds=seeds, score=score) for score in ("adaptive", "qnml"))
        print_row(kind, *(f"{error:.3f} · {coverage:.0%}" for error, coverage, _ in found))
    print_header("Held-out nats a row that shrinking saves", "Network", "300 rows", "20,000 rows")
    for name in NETWORKS[:6]:
        losses = (held_out_losses(name, rows, seeds[0]) for rows in (300, 20_000))
        print_row(name, *(f"{plain - shrunk:+.3f}" for shrunk, plain in losses))


def held_out_losses(name: str, rows: int, seed: int) -> tuple[float, float]:
    """Nats a row on 20,000 new rows of a public network: with shrunk tables, and with plain ones.

    Both have the arcs that `adaptive` learns from `rows` rows.
    """
    network = network_named(name)
    codes = sample(network, rows + _HELD_OUT, seed)
    study = Study(Table.from_codes(network.variables, codes[:, :rows]), Settings(dialogue=False))
    learned, model, losses = study.run().network, study.model, np.zeros(2)
    for child, parents in learned.dag.families:
        *others, own = (model.number_of(learned.names[member]) for member in (*parents, child))
        _, counts, pseudo_counts = model.cpt_counts(own, others)
        cells = tuple(codes[[*parents, child], rows:])
        tables = learned.tables[child], posterior_mean(counts, pseudo_counts)
        losses -= [np.log(table[cells]).mean() for table in tables]
    return losses[0], losses[1]
