"""How soon a change is named, how seldom an alert is false, and what forgetting buys."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np
from scipy.optimize import brentq
from scipy.special import rel_entr

from bandoler_gui import Settings, Study
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.network.network import Network
from bandoler_gui.study.settings import DEFAULT_HALF_LIFE
from benchmarks import cases
from benchmarks.printing import print_header, print_row, share

_TRIALS, _ALLOWED = 12, 1000


def measure_changes(seeds: Sequence[int]) -> None:
    columns = ("Named within 1,000 rows", "Median rows", "Slowest", "Median error in the row")
    print_header("A change in one of Alarm's tables, in chunks of 100", "Nats a row", *columns)
    for cost in (0.05, 0.2):
        trials = [_named_after(cost, (seed, trial)) for seed in seeds for trial in range(_TRIALS)]
        delays, errors = zip(*filter(None, trials), strict=True)
        in_time = share([found is not None for found in trials])
        print_row(cost, in_time, median(delays), max(delays), median(errors))
    print_header("Alerts in 1,000,000 steady rows of Alarm", "Seed", "Chunks of 5,000", "Of 200")
    for seed in seeds:
        table = cases.sampled("alarm", 1_000_000, seed).table
        studies = [Study(table, Settings(chunk=chunk, in_order=True)) for chunk in (None, 200)]
        print_row(seed, *(study.run() and len(study.raised) for study in studies))
    print_header(
        "Elec2, each chunk of 100 predicted before it is learned", "Half-life", "Nats a row"
    )
    for half_life in (None, DEFAULT_HALF_LIFE):
        settings = Settings(chunk=100, in_order=True, half_life=half_life)
        history = Study(cases.DATA / "tables/drift/elec.csv.gz", settings).run().history
        lengths = np.diff([0, *(moment.rows for moment in history)])
        loss = np.average([moment.log_loss for moment in history], weights=lengths)
        print_row(half_life or "none", f"{loss:.3f}")


def _named_after(cost: float, seed: tuple[int, int]) -> tuple[int, int] | None:
    """How many rows after the change its variable was named, and how far off the row was."""
    random, network = np.random.default_rng(seed), cases.network_named("alarm")
    variable, changed = _changed(network, cost, random)
    start = int(random.integers(3000, 12_000))
    codes = np.hstack([sample(network, start, random), sample(changed, _ALLOWED, random)])
    study = Study(Table.from_codes(network.variables, codes), Settings(chunk=100, in_order=True))
    while not study.finished:
        for alert in study.step(briskly=True):
            if study.rows > start and alert.variables[0] == network.names[variable]:
                return study.rows - start, abs(alert.row - 1 - start)
    return None


def _changed(network: Network, cost: float, random: np.random.Generator) -> tuple[int, Network]:
    """A random variable's table is moved towards a random one, until it costs just so much."""
    variable = int(random.integers(len(network.variables)))
    old, parents = network.tables[variable], list(network.dag.parents[variable])
    seen = np.zeros(old.shape[:-1])
    np.add.at(seen, tuple(sample(network, 50_000, random)[parents]), 1)
    other = random.dirichlet(np.ones(old.shape[-1]), old.shape[:-1])

    def excess(way: float) -> float:
        lines = rel_entr(old + way * (other - old), np.maximum(old, 1e-6)).sum(axis=-1)
        return float((seen * lines).sum() / seen.sum()) - cost

    if excess(1.0) < 0:
        return _changed(network, cost, random)
    tables = list(network.tables)
    tables[variable] = old + brentq(excess, 0.0, 1.0) * (other - old)
    return variable, replace(network, tables=tuple(tables))
