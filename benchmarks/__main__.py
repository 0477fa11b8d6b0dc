"""`python run.py bench [PART...]`: runs the benchmarks and prints their tables."""

import argparse
import sys

from bandoler_gui.counts.workers import thread_count
from bandoler_gui.study.warm_up import warm_up
from benchmarks import (
    cases,
    chunks,
    counting,
    gaps,
    interruptions,
    knowledge,
    learners,
    memory,
    peers,
    scores,
    table_one,
)
from benchmarks.dialogue.parts import measure_dialogue

PARTS = (
    "peers",
    "chunks",
    "orders",
    "memory",
    "pause",
    "scores",
    "edits",
    "knowledge",
    "gaps",
    "learners",
    "table1",
    "not-yet",
    "ad-tree",
)
_ROW_ORDER_DATA = (*cases.NETWORKS[:6], *cases.REAL_TABLES)


def main() -> None:
    if sys.argv[1:2] == ["dialogue"] and cases.DATA.is_dir():
        measure_dialogue(sys.argv[2:])
        return
    parser = argparse.ArgumentParser(prog="python run.py bench", description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help=f"{', '.join(PARTS)} (default: peers); or dialogue, alone",
    )
    parser.add_argument("--data", nargs="+", help="only these networks or tables")
    parser.add_argument("--peers", nargs="+", default=[], help="only peers whose names hold these")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--limit", type=float, default=120, help="seconds for one run of a peer")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}; choose from {', '.join(PARTS)}")
    if not cases.DATA.is_dir():
        print(f"Skipped: the public data sets are not at {cases.DATA}.", file=sys.stderr)
        return
    for learner in chunks.LEARNERS:
        for score in scores.CANDIDATES:
            warm_up(learner, score)
    print(f"Threads: {thread_count()}. Seeds: {options.seeds}.")
    for part in options.parts or ["peers"]:
        _run(part, options.data, options.seeds, options)


def _run(part: str, data: list[str] | None, seeds: list[int], options: argparse.Namespace) -> None:
    match part:
        case "peers":
            peers.compare_with_peers(data or peers.DATA_SETS, seeds, options.limit, options.peers)
        case "chunks":
            chunks.measure_chunks(seeds)
        case "orders":
            chunks.measure_row_orders(data or _ROW_ORDER_DATA, seeds[0])
        case "memory":
            memory.measure_memory(seeds[0])
        case "pause":
            interruptions.measure_interruptions(seeds[0])
        case "edits":
            knowledge.measure_edits(data or ("alarm", "andes"), seeds[0])
        case "knowledge":
            knowledge.measure_worth(data or cases.NETWORKS[:5], seeds)
            knowledge.measure_interventions(seeds)
        case "gaps":
            gaps.compare_filling(data or ("alarm",), seeds)
        case "learners":
            learners.compare_learners(data or ("alarm",), seeds)
        case "table1":
            table_one.reproduce(data or table_one.DATA_SETS)
        case "not-yet":
            learners.measure_not_yet(data or ("alarm", "nursery"), seeds)
        case "ad-tree":
            counting.compare_counts(data or table_one.DATA_SETS)
        case "scores":
            scores.compare_scores(data or scores.DATA_SETS, seeds)


if __name__ == "__main__":
    main()
