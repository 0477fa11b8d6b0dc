"""Refines published networks on synthetic rows, from themselves and from changed worlds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import mean, median
from time import perf_counter

import numpy as np
from scipy.optimize import brentq

from bandoler_gui import Network, Settings, Study, refine
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.dialogue.refinement.posterior import line_chances
from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.graphs.reachability import leads_to
from bandoler_gui.network.edits import AddArc, edited
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.study.inquiries.refinement import WhatChanged
from bandoler_gui.study.refining import accept_arcs
from bandoler_gui.support.arrays import Codes, Floats
from benchmarks.cases import network_named
from benchmarks.printing import print_header, print_row

NETWORKS = ("hepar2", "alarm", "insurance")
ROWS, RUNS_A_SEED, TEST_ROWS = 700, 10, 10_000
# The size of a small change, in nats a row.
NATS = 0.05
# In a log-loss, no probability counts as less than this. It spares the old model most.
LEAST_CHANCE = 1e-4
# A refinement ends the same in chunks of any size, so only the timing takes the default ones.
AT_ONCE = Settings(chunk="all")
Random = np.random.Generator


def measure_refinement(names: Sequence[str], seeds: Sequence[int]) -> None:
    trials: dict[str, Callable[[Network, Random], bool]] = {
        "Own rows: at most 2 arcs change with --accept, and at most 1 disagreement": _is_quiet,
        "The same, a tenth of the variables unmeasured": lambda n, r: _is_quiet(n, r, latent=0.1),
        "Own rows, a tenth unmeasured and a tenth of cells blank: no disagreement at all": (
            lambda n, r: not _refined(n, n, r, latent=0.1, blank=0.1).disagreements
        ),
        "Three tables redrawn at random: they are the first three": (
            lambda n, r: _tables_lead(n, r, _redrawn)
        ),
        f"Three tables moved by {NATS} nats a row each: the same": (
            lambda n, r: _tables_lead(n, r, _nudged)
        ),
        f"A deleted arc of {NATS} nats a row or more: the link is proposed": (
            lambda n, r: _is_proposed(n, r, weakened=False)
        ),
        f"The same, with the arc weakened to just {NATS}": _is_proposed,
        "The same, and proposed the right way round": lambda n, r: _is_proposed(
            n, r, directed=True
        ),
    }
    print_header(f"Disagreements on {ROWS} synthetic rows: runs that pass", "Trial", *names)
    for title, trial in trials.items():
        runs = [[trial(network_named(name), r) for r in _runs(seeds)] for name in names]
        print_row(title, *(f"{sum(each)} of {len(each)}" for each in runs))
    _compare_predictions(names, seeds)
    measure_time(names[:1], seeds)


def measure_time(names: Sequence[str], seeds: Sequence[int]) -> None:
    columns = ("Learn", "Refine", "Ratio", "Refine and summarise", "Ratio")
    print_header(f"Median seconds on {ROWS} rows", "Network", "Unmeasured", *columns)
    for name, latent in ((name, latent) for name in names for latent in (0.0, 0.1)):
        model, times = network_named(name), []
        # The first run only loads the kernels.
        for seed in (seeds[0], *seeds):
            table, started = (
                _table(model, ROWS, np.random.default_rng(seed), latent),
                perf_counter(),
            )
            Study(table).run()
            learned, study = perf_counter(), refine(model, table)
            refined, _ = perf_counter(), WhatChanged()(study)
            times.append((learned - started, refined - learned, perf_counter() - learned))
        learn, *others = map(median, zip(*times[1:], strict=True))
        cells = (f"{each:.2f}" for seconds in others for each in (seconds, seconds / learn))
        print_row(name, f"{latent:.0%}", f"{learn:.2f}", *cells)


def _compare_predictions(names: Sequence[str], seeds: Sequence[int]) -> None:
    worlds = {
        "3 tables half redrawn, 1 arc removed, 1 added": _with_few_changes,
        "every line drawn about the model's, as if from 20 rows": _with_every_line_off,
    }
    models = ("Old", "Rows alone", "Refined", "With --accept")
    title = "Nats a row lost on new rows, beyond the true world's loss"
    print_header(title, "Network", "World", "Rows", *models, "Refined beats both", "With --accept")
    for name, (kind, change), rows in (
        (name, world, rows)
        for name in names
        for world in worlds.items()
        for rows in (100, 700, 5000)
    ):
        model, losses = network_named(name), []
        for seed in seeds:
            world = change(model, random := np.random.default_rng(seed))
            test, table = sample(world, TEST_ROWS, random), _table(world, rows, random)
            study = refine(model, table, settings=AT_ONCE)
            rivals = [model, Study(table, Settings(dialogue=False)).run().network]
            rivals.append(study.snapshot().network)
            accept_arcs(study)
            rivals.append(study.snapshot().network)
            losses.append([_loss(each, world, test) - _loss(world, world, test) for each in rivals])
        wins = (sum(each[place] < min(each[:2]) for each in losses) for place in (2, 3))
        means = (f"{mean(each):.3f}" for each in zip(*losses, strict=True))
        print_row(name, kind, f"{rows:,}", *means, *(f"{won} of {len(seeds)}" for won in wins))


def _runs(seeds: Sequence[int]) -> Iterator[Random]:
    return (np.random.default_rng([seed, run]) for seed in seeds for run in range(RUNS_A_SEED))


def _table(
    world: Network, rows: int, random: Random, latent: float = 0.0, blank: float = 0.0
) -> Table:
    size = len(world.variables)
    measured = np.sort(random.permutation(size)[round(latent * size) :])
    codes = sample(world, rows, random)[measured]
    table = Table.from_codes([world.variables[v] for v in measured], codes)
    if not blank:
        return table
    columns = tuple(replace(column, filled=True) for column in table.schema.columns)
    block = replace(table.block, missing=random.random(codes.shape) < blank)
    return Table(table.title, replace(table.schema, columns=columns), block)


def _refined(model: Network, world: Network, random: Random, **unobserved: float) -> Study:
    return refine(model, _table(world, ROWS, random, **unobserved), settings=AT_ONCE)


def _is_quiet(model: Network, random: Random, latent: float = 0.0) -> bool:
    study = _refined(model, model, random, latent=latent)
    listed = len(study.disagreements)
    accept_arcs(study)
    return listed <= 1 and len({*model.arcs} ^ {*study.snapshot().network.arcs}) <= 2


def _tables_lead(
    model: Network, random: Random, change: Callable[[Network, int, Random], Floats | None]
) -> bool:
    world, changed = model, set()
    order = {variable: place for place, variable in enumerate(model.dag.topological_order())}
    while len(changed) < 3:
        # Causes first, since a table's size in nats depends on those above it.
        world, changed = model, set()
        for child in sorted(random.permutation(len(order))[:3].tolist(), key=order.__getitem__):
            if (table := change(world, child, random)) is not None:
                world = _with_table(world, child, table)
                changed.add(model.names[child])
    return {p.variables[0] for p in _refined(model, world, random).disagreements[:3]} == changed


def _is_proposed(
    world: Network, random: Random, *, weakened: bool = True, directed: bool = False
) -> bool:
    chances = line_chances(world)
    strong = [arc for arc in world.dag.arcs if _strength(world, arc, chances[arc[1]]) >= NATS]
    parent, child = arc = strong[random.integers(len(strong))]
    model = _without(world, arc)
    if weakened:
        flat, table = _averaged(world, arc, chances[child]), world.tables[child]
        world = _with_table(world, child, _between(flat, table, chances[child]))
    named = world.names[parent], world.names[child]
    found = [p.disagreement for p in _refined(model, world, random).disagreements]
    proposed = [each.arc for each in found if each and each.kind == "missing link"]
    return named in proposed or (not directed and named[::-1] in proposed)


def _redrawn(network: Network, child: int, random: Random) -> Floats:
    """Every line drawn evenly from all distributions, which may by chance be near the old one."""
    *lines, states = network.tables[child].shape
    return random.dirichlet(np.ones(states), tuple(lines))


def _nudged(network: Network, child: int, random: Random) -> Floats | None:
    """The table moved `NATS` towards a random one with the same zeros, if that is so far off."""
    table, chances = network.tables[child], line_chances(network)[child]
    target = _redrawn(network, child, random) * (table > 0)
    target /= target.sum(axis=-1, keepdims=True)
    return _between(table, target, chances) if _nats(target, table, chances) >= NATS else None


def _between(start: Floats, end: Floats, chances: Floats) -> Floats:
    """The mixture of two tables that is `NATS` from the first."""
    share = brentq(lambda s: _nats(start + s * (end - start), start, chances) - NATS, 0, 1)
    return start + share * (end - start)


def _nats(table: Floats, other: Floats, chances: Floats) -> float:
    return float((chances * table * np.log(table.clip(1e-300) / other.clip(1e-300))).sum())


def _averaged(network: Network, arc: Arc, chances: Floats) -> Floats:
    """The child's table, averaged over the parent given the other parents."""
    axis = network.dag.parents[arc[1]].index(arc[0])
    joint = ((chances + 1e-12) * network.tables[arc[1]]).sum(axis, keepdims=True)
    return joint / joint.sum(axis=-1, keepdims=True)


def _strength(network: Network, arc: Arc, chances: Floats) -> float:
    return _nats(network.tables[arc[1]], _averaged(network, arc, chances), chances)


def _without(network: Network, arc: Arc) -> Network:
    (parent, child), parents = arc, list(network.dag.parents)
    table = _averaged(network, arc, line_chances(network)[child])
    table = table.squeeze(parents[child].index(parent))
    parents[child] = tuple(each for each in parents[child] if each != parent)
    return replace(_with_table(network, child, table), dag=Dag(tuple(parents)))


def _with_table(network: Network, child: int, table: Floats) -> Network:
    tables = list(network.tables)
    tables[child] = table
    return replace(network, tables=tuple(tables))


def _with_few_changes(model: Network, random: Random) -> Network:
    """Three tables, and that of a new arc's child, are averaged with random ones."""
    world = _without(model, model.dag.arcs[random.integers(len(model.arcs))])
    while True:
        parent, child, *others = random.permutation(len(model.variables))[:5].tolist()
        if not (model.dag.adjacent(parent, child) or leads_to(model.dag, child, parent)):
            break
    world = edited(world, AddArc(model.names[parent], model.names[child]))
    for each in (child, *others):
        world = _with_table(world, each, (world.tables[each] + _redrawn(world, each, random)) / 2)
    return world


def _with_every_line_off(model: Network, random: Random) -> Network:
    draws = [random.gamma(20 * table) for table in model.tables]
    return replace(model, tables=tuple(each / each.sum(axis=-1, keepdims=True) for each in draws))


def _loss(network: Network, world: Network, codes: Codes) -> float:
    """In nats a row, on rows of the world."""
    own = codes[[world.index(name) for name in network.names]]
    assert {*network.variables} == {*world.variables}
    chances = (network.tables[v][tuple(own[[*parents, v]])] for v, parents in network.dag.families)
    return -float(sum(np.log(each.clip(LEAST_CHANCE)).mean() for each in chances))
