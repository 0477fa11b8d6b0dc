"""How many errors the ranked questions remove, beside two simpler ways of asking."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import pyarrow.csv

from bandoler_gui import BandolerError, Settings, Study
from bandoler_gui.data.reading import read_table
from bandoler_gui.knowledge.statements import Forbid, Relation, Require
from benchmarks import cases, worlds
from benchmarks.dialogue.expert import Expert
from benchmarks.printing import print_header, print_row

_Pair = tuple[str, str]
# The pairs that a way of asking would ask about; the first that is new is taken.
_Asker = Callable[[Study, Expert], list[_Pair]]


def _shuffled(study: Study, expert: Expert, *, ties_only: bool) -> list[_Pair]:
    arcs = [(a.parent, a.child) for a in study.snapshot().arcs if a.undecided or not ties_only]
    return [arcs[index] for index in expert.random.permutation(len(arcs))]


_ASKERS: dict[str, _Asker] = {
    "Ranked": lambda study, _: [question.variables for question in study.questions],
    "Random arcs": lambda study, expert: _shuffled(study, expert, ties_only=False),
    "Tied directions": lambda study, expert: _shuffled(study, expert, ties_only=True),
}


def measure_questions(names: Sequence[str], seeds: Sequence[int]) -> None:
    """`names` are of categorical networks, Gaussian networks, or kinds of numeric world."""
    title = "Mean arc errors removed by n/4 questions"
    print_header(title, "Rows", "Expert right", "Errors before", *_ASKERS)
    for rows in (1000, 5000):
        samples = [(_case(name, rows, seed), seed) for name in names for seed in seeds]
        for reliability in (1.0, 0.8):
            runs = [[_ask(*s, asker, reliability) for s in samples] for asker in _ASKERS.values()]
            removed = (f"{fmean(before - after for before, after in run):.1f}" for run in runs)
            before = fmean(before for before, _ in runs[0])
            print_row(f"{rows:,}", f"{reliability:.0%}", f"{before:.1f}", *removed)


def _case(name: str, rows: int, seed: int) -> cases.Case:
    if name in (*worlds.KINDS, *worlds.OTHER_KINDS):
        made = worlds.world(name, rows, seed)
    elif (cases.DATA / "gaussian" / f"{name}.json").exists():
        made = worlds.gaussian(name, rows, seed)
    else:
        return cases.sampled(name, rows, seed)
    with TemporaryDirectory() as folder:
        pyarrow.csv.write_csv(made.frame, path := Path(folder, "world.csv"))
        return cases.Case(read_table([path]), made.arcs)


def _ask(case: cases.Case, seed: int, asker: _Asker, reliability: float) -> tuple[int, int]:
    """The errors before and after."""
    expert, asked = Expert(case, seed), set()
    study = Study(case.table, Settings(chunk="all", dialogue=asker is _ASKERS["Ranked"]))
    study.run()
    before = _errors(study, expert)
    for _ in range(len(expert.truth) // 4):
        pair = next((p for p in asker(study, expert) if frozenset(p) not in asked), None)
        if pair is None:
            break
        asked.add(frozenset(pair))
        statements = {
            "forward": Require(*pair),
            "backward": Require(*pair[::-1]),
            "neither": Forbid(*pair, Relation.LINK),
        }
        # A wrong answer may clash with an earlier one, and is then refused.
        with suppress(BandolerError):
            study.state([statements[expert.answer(*pair, reliability)]])
    return before, _errors(study, expert)


def _errors(study: Study, expert: Expert) -> int:
    """The arcs that are missing, extra or the wrong way round."""
    return len(set(map(frozenset, set(study.snapshot().network.arcs) ^ set(expert.arcs))))
