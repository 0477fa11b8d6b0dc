"""Takes a snapshot: the study as its users see it, in the table's own order, with names."""

from collections.abc import Iterator
from dataclasses import replace

from bandoler_gui.biases.sources import Sources
from bandoler_gui.dialogue.dialogue import Dialogue
from bandoler_gui.dialogue.prompts import StatementCheck
from bandoler_gui.graphs.arc_report import ArcReport
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.knowledge.statements import Statement
from bandoler_gui.learners.catalogue import LEARNERS
from bandoler_gui.network.estimation import Prior, posterior_mean
from bandoler_gui.network.mutual_information import parent_information
from bandoler_gui.network.network import Network
from bandoler_gui.study.online.dialogue_context import undecided_arcs
from bandoler_gui.study.online.feeds import FeedChain
from bandoler_gui.study.online.learning import Learning
from bandoler_gui.study.online.loop import OnlineLoop
from bandoler_gui.study.snapshot import Snapshot, StatementReport
from bandoler_gui.study.statement_status import idle_status
from bandoler_gui.support.phrases import counted

_WIDE, _ROWS_A_VARIABLE = 50, 5


def snapshot_of(loop: OnlineLoop, feeds: FeedChain, total_rows: int | None) -> Snapshot:
    learning, undo_history, dialogue = loop.learning, loop.undo_history, loop.dialogue
    network, arcs = _network(learning, undo_history.revision.prior, dialogue)
    unused = LEARNERS[loop.settings.learner].unused(learning.biases)
    return Snapshot(
        title=feeds.title,
        settings=replace(loop.settings, prior=undo_history.revision.prior),
        schema=learning.schema,
        network=network,
        arcs=arcs,
        rows=learning.rows,
        total_rows=total_rows,
        finished=loop.finished,
        score=learning.score,
        statements=tuple(_report(s, loop, unused) for s in undo_history.revision.knowledge),
        prompts=dialogue.open,
        questions=dialogue.questions,
        history=tuple(loop.timeline.moments),
        marks=tuple(loop.timeline.marks),
        notes=(*feeds.notes, *_notes(loop, unused)),
        undo=undo_history.undo,
        redo=undo_history.redo,
        excluded=learning.row_buffer.excluded,
        alternatives=learning.alternatives,
    )


def _report(statement: Statement, loop: OnlineLoop, unused: Sources) -> StatementReport:
    idle = idle_status(statement, loop.learning.rows, unused)
    statement_check = StatementCheck(idle) if idle else loop.dialogue.statement_check(statement)
    return StatementReport(
        statement,
        statement_check.status,
        statement_check.rows_needed,
        statement_check.evidence,
        statement_check.remark,
    )


def _notes(loop: OnlineLoop, unused: Sources) -> Iterator[str]:
    learning, settings = loop.learning, loop.settings
    if learning.counts.first and not settings.half_life:
        yield (
            "To stay within the memory budget, arcs are judged on the last "
            f"{learning.counts.retained:,} rows. The probabilities go on counting the earlier ones."
        )
    variables, rows = len(learning.families), learning.counts.weight
    is_wide = variables > _WIDE and rows < _ROWS_A_VARIABLE * variables
    if loop.finished and is_wide and settings.score == "qnml":
        yield (
            f"With so few rows for {variables:,} variables, many arcs are there by chance. "
            'The score "mdl" keeps fewer of those.'
        )
    if learning.biases.data.excluded:
        excluded = learning.row_buffer.excluded
        yield f"Your statements left out {excluded:,} of {counted(learning.rows, 'row')}."
    yield from learning.notes
    for text in unused:
        yield f"The learner {settings.learner} has no use for “{text}”."


def _network(
    learning: Learning, prior: Prior, dialogue: Dialogue
) -> tuple[Network, tuple[ArcReport, ...]]:
    variables, space, dag = learning.numbered.variables, learning.biases.space, learning.dag
    probabilities, families = learning.probabilities, learning.families
    counts = dict(zip(families.children.tolist(), probabilities.counts(families), strict=True))
    shown = sorted(counts, key=learning.columns.__getitem__)
    place = {variable: index for index, variable in enumerate(shown)}
    undecided = undecided_arcs(dag, learning.biases)
    tables, arcs = [], []
    for child in shown:
        parents = sorted(dag.parents[child], key=place.__getitem__)
        axes = (*map(dag.parents[child].index, parents), len(parents))
        table = counts[child].transpose(axes)
        pseudo_counts = probabilities.pseudo_counts(dag.families[child], prior).transpose(axes)
        tables.append(posterior_mean(table, pseudo_counts))
        arcs += [
            ArcReport(
                variables[parent].name,
                variables[child].name,
                parent_information(table, axis),
                required=bool(space.is_required[child, parent]) or parent in space.partners[child],
                undecided=(parent, child) in undecided,
                causal=not (space.confounded and space.is_confounded[parent, child]),
                **dialogue.confidence((parent, child))._asdict(),
            )
            for axis, parent in enumerate(parents)
        ]
    renumbered = Dag.from_arcs(len(shown), [(place[a], place[b]) for a, b in dag.arcs])
    return Network(tuple(variables[v] for v in shown), renumbered, tuple(tables)), tuple(arcs)
