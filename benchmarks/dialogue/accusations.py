"""How often true statements are accused, and how often and how soon wrong ones are caught."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from statistics import median
from subprocess import run
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pyarrow as pa
from pyarrow.csv import write_csv

from bandoler_gui import BandolerError, Study
from bandoler_gui.data.frames import table_of_frame
from bandoler_gui.dialogue.prompts import Prompt
from bandoler_gui.knowledge.language.printer import format_knowledge
from bandoler_gui.knowledge.statements import Forbid, Relation, Statement
from benchmarks import cases
from benchmarks.dialogue.expert import Expert
from benchmarks.printing import print_header, print_row, share
from benchmarks.worlds import KINDS, OTHER_KINDS, world

# For each network and seed: sets of true statements, and wrong ones of a kind, alone or in a set.
_SETS, _ALONE, _AMONG = 3, 12, 4
_TRUTHS = 10
_COUNTS = (0, _TRUTHS, 500)
# A strong link carries at least this many nats a row.
_STRONG = 0.05


def experts(
    names: Sequence[str], rows: int, seeds: Sequence[int]
) -> Iterator[tuple[cases.Case, Expert]]:
    """A table and its simulated expert, for each public network or kind of world, and each seed."""
    for name, seed in product(names, seeds):
        if name in (*KINDS, *OTHER_KINDS):
            made = world(name, rows, seed)
            case = cases.Case(table_of_frame(made.frame), made.arcs)
        else:
            case = cases.sampled(name, rows, seed)
        yield case, Expert(case, seed)


def raised(case: cases.Case, said: Sequence[Statement]) -> tuple[Prompt, ...]:
    """The first contradictions of a default run."""
    study = Study(case.table, knowledge=said)
    study.previews_prompts = False
    while not (study.finished or study.raised):
        study.step(briskly=True)
    return study.raised


def measure_false_alarms(names: Sequence[str], seeds: Sequence[int], sizes: Sequence[int]) -> None:
    title = "Default runs in which an expert who says only true things gets any prompt"
    print_header(title, "Rows", "Ten statements", "The whole structure", "Where")
    for rows in sizes:
        ten, whole, where = [], [], []
        for name in names:
            for case, expert in experts([name], rows, seeds):
                sets = [list(expert.any_truths(_TRUTHS)) for _ in range(_SETS)]
                ten += [bool(raised(case, said)) for said in sets]
                whole.append(bool(raised(case, [expert.whole_structure()])))
                where += [name] * sum(ten[-_SETS:]) + [f"{name} (whole)"] * whole[-1]
        print_row(f"{rows:,}", share(ten), share(whole), ", ".join(where))


def measure_catches(names: Sequence[str], seeds: Sequence[int]) -> None:
    columns = ("Caught alone", "Weak arcs aside", "Median rows", "Among ten true", "Named first")
    print_header("Wrong statements, by 20,000 rows", "Kind", *columns)
    rows: dict[str, list[tuple[int, bool]]] = defaultdict(list)
    among: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for case, expert in experts(names, cases.ROWS, seeds):
        for kind, make in expert.wrong_kinds.items():
            for wrong in (make() for _ in range(_ALONE)):
                found = raised(case, [wrong])
                rows[kind].append((found[0].row if found else 0, expert.is_about_weak_arc(wrong)))
            for wrong in (make() for _ in range(_AMONG)):
                found = _among_truths(case, expert, wrong)
                among[kind].append((bool(found), bool(found) and wrong in found[0].statements))
    for kind, alone in rows.items():
        print_row(
            kind,
            share([row > 0 for row, _ in alone]),
            share([row > 0 for row, is_weak in alone if not is_weak]),
            f"{median(row for row, _ in alone if row):,.0f}",
            share([is_first for _, is_first in among[kind]]),
            share([is_first for is_raised, is_first in among[kind] if is_raised]),
        )


def measure_denials(names: Sequence[str], seeds: Sequence[int]) -> None:
    print_header(f"Denied links of {_STRONG} nats a row or more, on 300 rows", "Network", "Caught")
    every = []
    for name in names:
        caught = []
        for case, expert in experts([name], 300, seeds):
            strong = [arc for arc in expert.arcs if expert.strength(arc) >= _STRONG]
            chosen = expert.random.permutation(strong)[:_ALONE].tolist()
            caught += [bool(raised(case, [Forbid(a, b, Relation.LINK)])) for a, b in chosen]
        print_row(name, share(caught))
        every += caught
    print_row("All", share(every))


def _among_truths(case: cases.Case, expert: Expert, wrong: Statement) -> tuple[Prompt, ...]:
    while True:
        try:
            return raised(case, [*expert.any_truths(_TRUTHS), wrong])
        except BandolerError:
            continue  # The wrong statement clashes with a true one, and is refused.


def measure_time(names: Sequence[str], seeds: Sequence[int]) -> None:
    title = "Median seconds on 20,000 rows, by the number of true statements"
    print_header(title, "Network", "Timed", "None", *_COUNTS[1:])
    for name in names:
        times: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
        for (case, expert), count in product(experts([name], cases.ROWS, seeds), _COUNTS):
            said, started = list(expert.any_truths(count)), perf_counter()
            Study(case.table, knowledge=said).run()
            times["`Study.run`"][count].append(perf_counter() - started)
            times["Launch to exit"][count].append(_seconds_to_learn(case, said))
        for timed, by_count in times.items():
            bare, *others = map(median, by_count.values())
            print_row(name, timed, f"{bare:.2f}", *(f"{t:.2f} ({t / bare:.2f}×)" for t in others))


def _seconds_to_learn(case: cases.Case, said: Sequence[Statement]) -> float:
    schema, block = case.table.schema, case.table.block
    columns = {
        variable.name: block.measurements.get(v, np.array(variable.states)[block.codes[v]])
        for v, variable in enumerate(schema.variables)
    }
    with TemporaryDirectory() as folder:
        table, knowledge = Path(folder, "rows.csv"), Path(folder, "said.knowledge")
        write_csv(pa.table(columns), table)
        knowledge.write_text(format_knowledge(said))
        command = [sys.executable, "-m", "bandoler_gui", "learn", str(table)]
        started = perf_counter()
        run(command + ["-k", str(knowledge)] * bool(said), check=True, capture_output=True)
        return perf_counter() - started
