"""Speed, score and accuracy beside the other tools."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, geometric_mean

from benchmarks import cases, judge
from benchmarks.cases import Case
from benchmarks.printing import print_header, print_row
from benchmarks.tools import Learn, Result, available_peers, ours, within

OURS = ("lattice", "hc")
MILLION = "alarm-1M"
DATA_SETS = (*cases.NETWORKS, MILLION, *cases.REAL_TABLES)


@dataclass(frozen=True)
class Judged:
    seconds: float
    # Above the true network's BIC; for a real table, above `lattice`'s.
    score: float
    distance: int | None


# For each tool, a result for each seed; or why it has none.
Results = dict[str, list[Judged] | str]


def compare_with_peers(
    names: Sequence[str], seeds: Sequence[int], limit: float, only: Sequence[str]
) -> None:
    peers = {
        name: learn
        for name, learn in available_peers().items()
        if not only or any(word.lower() in name.lower() for word in only)
    }
    print_header("Seconds · BIC above the reference · SHD", "Data", *OURS, *peers)
    results: dict[str, Results] = {}
    for name in names:
        results[name] = _measure(list(_cases(name, seeds)), peers, limit)
        print_row(name, *map(_cell, results[name].values()))
    networks = {name: found for name, found in results.items() if name in cases.NETWORKS}
    if networks and peers:
        _summarise(networks, list(peers))
    losses = [
        f"{name} ({rival})" for name in results for rival in _better_than_lattice(results[name])
    ]
    print(f"\nRuns in which `lattice` scored lower: {', '.join(losses) or 'none'}.")


def _cases(name: str, seeds: Sequence[int]) -> Iterator[Case]:
    if name in cases.REAL_TABLES:
        yield cases.as_every_tool_sees(cases.real(name))
    elif name == MILLION:
        yield cases.as_every_tool_sees(cases.sampled("alarm", 1_000_000, seeds[0]))
    else:
        yield from (cases.as_every_tool_sees(cases.sampled(name, cases.ROWS, s)) for s in seeds)


def _measure(samples: list[Case], peers: dict[str, Learn], limit: float) -> Results:
    results: Results = {tool: [] for tool in (*OURS, *peers)}
    for case in samples:
        found: dict[str, Result] = {learner: ours(learner, case.table) for learner in OURS}
        for tool, learn in peers.items():
            # A tool that missed the limit once is not tried on the other seeds.
            if not isinstance(results[tool], str):
                result = within(limit, learn, case.table)
                if isinstance(result, str):
                    results[tool] = result
                else:
                    found[tool] = result
        reference = judge.bic(case.table, case.true_arcs or found["lattice"].arcs)
        for tool, result in found.items():
            score = judge.bic(case.table, result.arcs) - reference
            distance = case.true_arcs and judge.structural_hamming_distance(
                result.arcs, case.true_arcs
            )
            results[tool].append(Judged(result.seconds, score, distance))
    return results


def _cell(runs: list[Judged] | str) -> str:
    if isinstance(runs, str):
        return runs
    parts = [
        f"{fmean(run.seconds for run in runs):.3g}",
        f"{round(fmean(run.score for run in runs)):,}",
    ]
    if runs[0].distance is not None:
        parts.append(f"{fmean(run.distance for run in runs):.0f}")
    return " · ".join(parts)


def _summarise(networks: dict[str, Results], peers: list[str]) -> None:
    """Each ratio is over the networks that the peer finished."""

    def mean(results: Results, tool: str, field: str) -> float:
        return fmean(getattr(run, field) for run in results[tool])

    def fastest(results: Results) -> list[Judged] | str:
        finished = [peer for peer in peers if not isinstance(results[peer], str)]
        return results[min(finished, key=lambda p: mean(results, p, "seconds"), default=peers[0])]

    composite = "The fastest peer on each network"
    everyone = [results | {composite: fastest(results)} for results in networks.values()]
    columns = ("Networks", "`hc` is faster by", "`lattice` is faster by", "`lattice`'s total SHD")
    print_header("Ratios (speeds are geometric means)", "Peer", *columns)
    for peer in (*peers, composite):
        if done := [results for results in everyone if not isinstance(results[peer], str)]:
            speeds = [
                geometric_mean(mean(r, peer, "seconds") / mean(r, learner, "seconds") for r in done)
                for learner in ("hc", "lattice")
            ]
            our, their = (
                sum(mean(r, tool, "distance") for r in done) for tool in ("lattice", peer)
            )
            share = f"{our:.0f} against {their:.0f}: {our / max(their, 1e-9):.0%}"
            print_row(peer, len(done), *(f"{speed:.1f}×" for speed in speeds), share)


def _better_than_lattice(results: Results) -> Iterator[str]:
    for index, run in enumerate(results["lattice"]):
        if run.distance is not None and run.score < -1e-3:
            yield "the true network"
        for tool, runs in results.items():
            if not isinstance(runs, str) and runs[index].score > run.score + 1e-3:
                yield tool
