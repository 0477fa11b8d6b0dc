"""Takes a snapshot: the study as its users see it, in the table's own order, with names."""

from collections.abc import Iterator
from math import expm1, sqrt

from bandoler_gui.biases.sources import Sources
from bandoler_gui.dialogue.prompts import StatementCheck
from bandoler_gui.graphs.arc_report import ArcReport
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.knowledge.statements import Statement
from bandoler_gui.learners.catalogue import LEARNERS
from bandoler_gui.network.estimation import posterior_mean
from bandoler_gui.network.mutual_information import parent_information
from bandoler_gui.network.network import Network
from bandoler_gui.study.online.feeds import FeedChain
from bandoler_gui.study.online.learner_report import alternatives_of, learner_notes
from bandoler_gui.study.online.loop import OnlineLoop
from bandoler_gui.study.snapshot import Snapshot, StatementReport
from bandoler_gui.study.statement_status import idle_status
from bandoler_gui.support.phrases import counted

_WIDE, _ROWS_A_VARIABLE = 50, 5


def snapshot_of(loop: OnlineLoop, feeds: FeedChain, total_rows: int | None) -> Snapshot:
    """A snapshot of the study that these parts make up."""
    statistics, structure, history = loop.statistics, loop.structure, loop.undo_history
    network, arcs = _network(loop)
    unused = LEARNERS[loop.settings.learner].unused_statements(structure.biases)
    names, space = statistics.numbered.names, structure.biases.space
    return Snapshot(
        title=feeds.title,
        settings=loop.settings,
        schema=statistics.schema,
        network=network,
        arcs=arcs,
        rows=statistics.rows,
        total_rows=total_rows,
        finished=loop.finished,
        score=structure.score,
        statements=tuple(_report(s, loop, unused) for s in history.revision.knowledge),
        prompts=loop.dialogue.open,
        questions=loop.dialogue.questions,
        history=tuple(loop.timeline.moments),
        marks=tuple(loop.timeline.marks),
        notes=(*feeds.notes, *_notes(loop, unused)),
        undo=history.undo,
        redo=history.redo,
        excluded=statistics.excluded,
        alternatives=alternatives_of(structure.report, space, names),
    )


def _report(statement: Statement, loop: OnlineLoop, unused: Sources) -> StatementReport:
    idle = idle_status(statement, loop.statistics.rows, unused)
    check = StatementCheck(idle) if idle else loop.dialogue.statement_check(statement)
    return StatementReport(statement, check.status, check.rows_needed, check.evidence, check.remark)


def _notes(loop: OnlineLoop, unused: Sources) -> Iterator[str]:
    statistics, structure, settings = loop.statistics, loop.structure, loop.settings
    if statistics.counts.first and not settings.half_life:
        yield (
            "To stay within the memory budget, arcs are judged on the last "
            f"{statistics.counts.retained:,} rows. The probabilities go on counting the earlier "
            "ones."
        )
    variables, rows = len(structure.families), statistics.counts.weight
    is_wide = variables > _WIDE and rows < _ROWS_A_VARIABLE * variables
    if loop.finished and is_wide and settings.score_in_use == "qnml":
        yield (
            f"With so few rows for {variables:,} variables, many arcs are there by chance. "
            'The score "mdl" keeps fewer of those.'
        )
    if floor := structure.arc_floor:
        yield (
            "No form fits these columns exactly, and a rough fit leaves traces that look like weak "
            "links. So a link weaker than a partial correlation of about "
            f"{sqrt(-expm1(-2 * floor)):.2f} is not drawn, however many the rows. The statement "
            '"penalty 0.5" admits weaker ones.'
        )
    if statistics.filter.excluded:
        learned = counted(statistics.rows, "row")
        yield f"Your statements left out {statistics.excluded:,} of {learned}."
    names, space = statistics.numbered.names, structure.biases.space
    yield from learner_notes(structure.report, settings, space, names)
    if waiting := len(loop.not_yet.waiting):
        yield f"The “not yet” buffer holds {counted(waiting, 'row')}, to be learned later."
    for text in unused:
        yield f"The learner {settings.learner} has no use for “{text}”."


def _network(loop: OnlineLoop) -> tuple[Network, tuple[ArcReport, ...]]:
    structure, variables = loop.structure, loop.statistics.numbered.variables
    space, dag, undecided = structure.biases.space, structure.dag, structure.undecided_arcs
    cpts = {cpt.family[0]: cpt for cpt in structure.cpt_counts()}
    shown = sorted(cpts, key=loop.statistics.columns.__getitem__)
    place = {variable: index for index, variable in enumerate(shown)}
    tables, arcs, fitted, regressions = [], [], structure.regressions, {}
    for child in shown:
        parents = sorted(dag.parents[child], key=place.__getitem__)
        _, counts, pseudo_counts = cpts[child].reordered(parents)
        if child in fitted:
            places = list(map(dag.parents[child].index, parents))
            regressions[place[child]] = fitted[child].reordered(places)
        tables.append(posterior_mean(counts, pseudo_counts))
        arcs += [
            ArcReport(
                variables[parent].name,
                variables[child].name,
                parent_information(counts, axis),
                required=bool(space.is_required[child, parent]) or parent in space.partners[child],
                undecided=(parent, child) in undecided,
                causal=not (space.confounded and space.is_confounded[parent, child]),
                **loop.dialogue.confidence((parent, child))._asdict(),
            )
            for axis, parent in enumerate(parents)
        ]
    renumbered = Dag.from_arcs(len(shown), [(place[a], place[b]) for a, b in dag.arcs])
    network = Network(
        tuple(variables[v] for v in shown),
        renumbered,
        tuple(tables),
        terms=tuple(loop.statistics.counts.terms[v] for v in shown),
        regressions=regressions,
    )
    return network, tuple(arcs)
