"""How often true statements are accused, and how often and how soon wrong ones are caught."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from time import perf_counter

from bandoler_gui import BandolerError, Study
from bandoler_gui.dialogue.prompts import Prompt
from bandoler_gui.knowledge.statements import Statement
from bandoler_gui.study.settings import Settings
from benchmarks import cases
from benchmarks.dialogue.expert import Expert
from benchmarks.printing import print_header, print_row, share

# For each network and seed.
_ALONE, _SETS, _WRONG, _HIDDEN = 6, 6, 12, 4


def _experts(names: Sequence[str], seeds: Sequence[int]) -> Iterator[tuple[cases.Case, Expert]]:
    for name in names:
        for seed in seeds:
            case = cases.sampled(name, cases.ROWS, seed)
            yield case, Expert(case, seed)


def _raised(case: cases.Case, said: Sequence[Statement], *, first: bool) -> tuple[Prompt, ...]:
    study = Study(case.table, knowledge=said)
    while not (study.finished or (first and study.raised)):
        study.step(briskly=True)
    return study.raised


def measure_false_alarms(names: Sequence[str], seeds: Sequence[int]) -> None:
    print_header("True statements ever accused in 20,000 rows", "Kind", "Alone", "Among 20")
    accused: dict[str, tuple[list[bool], list[bool]]] = defaultdict(lambda: ([], []))
    for case, expert in _experts(names, seeds):
        alone = [{make(): kind} for kind, make in expert.true_kinds.items() for _ in range(_ALONE)]
        for said in (*alone, *(expert.any_truths(20) for _ in range(_SETS))):
            named = {
                s for prompt in _raised(case, list(said), first=False) for s in prompt.statements
            }
            for statement, kind in said.items():
                is_weak = kind == "required" and expert.is_about_weak_arc(statement)
                tally = accused[f"{kind}, weak arcs" if is_weak else kind]
                tally[len(said) > 1].append(statement in named)
    for kind, tallies in sorted(accused.items()):
        print_row(kind, *map(share, tallies))


def measure_catches(names: Sequence[str], seeds: Sequence[int]) -> None:
    columns = ("Caught", "Weak arcs aside", "Median rows", "Named first, among ten true")
    print_header("Wrong statements, by 20,000 rows", "Kind", *columns)
    rows: dict[str, list[tuple[int, bool]]] = defaultdict(list)
    named: dict[str, list[bool]] = defaultdict(list)
    for case, expert in _experts(names, seeds):
        for kind, make in expert.wrong_kinds.items():
            for wrong in (make() for _ in range(_WRONG)):
                raised = _raised(case, [wrong], first=True)
                rows[kind].append((raised[0].row if raised else 0, expert.is_about_weak_arc(wrong)))
            for wrong in (make() for _ in range(_HIDDEN)):
                if raised := _among_truths(case, expert, wrong):
                    named[kind].append(wrong in raised[0].statements)
    for kind, found in rows.items():
        strong = [row > 0 for row, is_weak in found if not is_weak]
        needed = f"{median(row for row, _ in found if row):,.0f}"
        print_row(
            kind, share([row > 0 for row, _ in found]), share(strong), needed, share(named[kind])
        )


def _among_truths(case: cases.Case, expert: Expert, wrong: Statement) -> tuple[Prompt, ...]:
    while True:
        try:
            return _raised(case, [*expert.any_truths(10), wrong], first=True)
        except BandolerError:
            continue  # The wrong statement clashes with a true one, and is refused.


def measure_time(seeds: Sequence[int]) -> None:
    title = "Seconds for Alarm's 20,000 rows, played in 40 chunks with 20 statements"
    print_header(title, "Wrong among them", "No dialogue", "Dialogue", "Added")
    for mistakes in (0, 3):
        times: dict[bool, list[float]] = {False: [], True: []}
        for case, expert in _experts(["alarm"], seeds):
            said = _consistent(case, expert, mistakes)
            for dialogue, seconds in times.items():
                study, started = (
                    Study(case.table, Settings(dialogue=dialogue), said),
                    perf_counter(),
                )
                while not study.finished:
                    study.step()
                seconds.append(perf_counter() - started)
        bare, full = map(median, times.values())
        print_row(mistakes, f"{bare:.2f}", f"{full:.2f}", f"{full - bare:.2f}")


def _consistent(case: cases.Case, expert: Expert, mistakes: int) -> list[Statement]:
    while True:
        wrong = [make() for make in expert.wrong_kinds.values()][:mistakes]
        try:
            return list(
                Study(case.table, knowledge=[*expert.any_truths(20 - mistakes), *wrong]).knowledge
            )
        except BandolerError:
            continue
