"""Prints a study's results, for a person or for a program."""

import sys
from collections.abc import Sequence

from bandoler_gui.cli.printing import print_json, print_notes
from bandoler_gui.dialogue.prompts import Prompt, Suggestion
from bandoler_gui.knowledge.language.printer import format_statement, quote
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.study.study import Study


def print_for_person(
    study: Study, snapshot: Snapshot, notes: Sequence[str], suggestions: Sequence[Suggestion]
) -> None:
    """Prints the results as text: the arcs to standard output, and all else to standard error."""
    for arc in snapshot.arcs:
        remark = "  # the direction is undecided" if arc.undecided else ""
        remark = remark if arc.causal else "  # not causal: they share a hidden cause"
        print(f"{quote(arc.parent)} -> {quote(arc.child)}{remark}")
    for edge in snapshot.bidirected:
        remark = "a hidden cause is suspected" if edge.suspected else "they share a hidden cause"
        print(f"{quote(edge.first)} <-> {quote(edge.second)}  # {remark}")
    print_notes(notes)
    for each in suggestions:
        print(f"Suggestion: {each.message}\n  {format_statement(each.statement)}", file=sys.stderr)
    for prompt in study.raised:
        print(
            f"{prompt.kind.capitalize()} at row {prompt.row:,}: {prompt.message}", file=sys.stderr
        )
    print_notes((question.message for question in snapshot.questions), "Question")
    print(
        f"Rows: {snapshot.rows:,}. Variables: {len(snapshot.network.variables):,}. "
        f"Arcs: {len(snapshot.arcs):,}. "
        f"Score ({snapshot.settings.score_in_use}): {snapshot.score:,.2f}. "
        f"Learned in {study.seconds['learn']:.2f} s.",
        file=sys.stderr,
    )


def print_for_program(
    study: Study, snapshot: Snapshot, notes: Sequence[str], suggestions: Sequence[Suggestion]
) -> None:
    """Prints the results as one JSON object."""
    result = {
        "rows": snapshot.rows,
        "variables": {variable.name: variable.states for variable in snapshot.network.variables},
        "arcs": snapshot.network.arcs,
        "families": snapshot.network.forms,
        "undecided": [(arc.parent, arc.child) for arc in snapshot.arcs if arc.undecided],
        "not_causal": list(snapshot.not_causal),
        "confounded": snapshot.confounded,
        "hidden": snapshot.hidden,
        "excluded": snapshot.excluded,
        "score": snapshot.score,
        "seconds": study.seconds,
        "confidence": [
            {"arc": (a.parent, a.child), "presence": a.presence, "direction": a.direction}
            for a in snapshot.arcs
        ],
        "relations": [
            {"arc": (a.parent, a.child), "sign": a.sign, "strength": a.strength}
            for a in snapshot.arcs
        ],
        "statements": [
            {
                "statement": format_statement(report.statement),
                "status": report.status.name.lower(),
                "rows_needed": report.rows_needed,
                "evidence": report.evidence,
                "remark": report.remark,
            }
            for report in snapshot.statements
        ],
        "prompts": [_prompt(prompt) for prompt in (*study.raised, *snapshot.questions)],
        "runners_up": [
            {"gain": each.gain, "add": each.would_add, "remove": each.would_remove}
            for each in study.runners_up()
        ],
        "suggestions": [
            {"kind": s.kind, "message": s.message, "statement": format_statement(s.statement)}
            for s in suggestions
        ],
        "notes": notes,
    }
    if (found := snapshot.alternatives) is not None:
        result["alternatives"] = [{"arcs": arcs, "posterior": p} for arcs, p in found.networks]
        result["arc_posteriors"] = [(*arc, p) for arc, p in found.arc_posteriors.items()]
    print_json(result)


def _prompt(prompt: Prompt) -> dict[str, object]:
    return {
        "kind": prompt.kind,
        "row": prompt.row,
        "statements": list(map(format_statement, prompt.statements)),
        "variables": prompt.variables,
        "message": prompt.message,
        "details": prompt.details,
        "answers": [
            {
                "kind": answer.kind,
                "explanation": f"{answer.explanation} {answer.warning}".strip(),
                "add": list(map(format_statement, answer.add)),
                "remove": list(map(format_statement, answer.remove)),
            }
            for answer in prompt.answers
        ],
    }
