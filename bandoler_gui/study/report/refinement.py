"""The report's section on a model: what the rows changed, and where they disagree with it."""

from collections.abc import Iterator

from bandoler_gui.dialogue.prompts import Figure
from bandoler_gui.study.inquiries.refinement import WhatChanged
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.study.study_view import StudyView
from bandoler_gui.support.markup import Content, table, tag
from bandoler_gui.support.phrases import percent

_HEADER = ("Where", "State", "Model", "Observed", "95% interval", "Rows")


def refinement(study: StudyView, snapshot: Snapshot) -> Iterator[Content]:
    """The summary, and then each open disagreement with its figures."""
    if not study.model.counted_rows:
        yield tag("p", "No rows have tested the model.")
        return
    summary = WhatChanged()(study)
    yield tag("p", " ".join([summary.message, *summary.notes]))
    if summary.tables:
        moves = tag("ul", (tag("li", each.sentence) for each in summary.tables))
        yield tag("details", tag("summary", "The tables that moved"), moves)
    for prompt in snapshot.disagreements:
        assert prompt.disagreement is not None
        yield tag("h3", prompt.disagreement.title)
        yield tag("p", prompt.message)
        yield table(_HEADER, list(map(_line, prompt.disagreement.figures)), numbers=4)
        yield tag("p", prompt.details, class_="muted")


def _line(figure: Figure) -> tuple[str, ...]:
    return (
        figure.condition or "All rows",
        f"{figure.variable} is {figure.state}",
        percent(figure.model),
        percent(figure.observed),
        f"{percent(figure.low)} to {percent(figure.high)}",
        f"{figure.rows:,.0f}",
    )
