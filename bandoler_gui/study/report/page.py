"""Puts the report's sections on one page."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from bandoler_gui.study.report import sections
from bandoler_gui.study.report.refinement import refinement
from bandoler_gui.study.report.reproduction import reproduction_of
from bandoler_gui.study.report.style import STYLE
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.study.study_view import StudyView
from bandoler_gui.support.arrays import Point
from bandoler_gui.support.markup import Content, Markup, tag
from bandoler_gui.support.phrases import counted


def report_page(study: StudyView, tables: Sequence[Path], positions: Mapping[str, Point]) -> str:
    """The whole report, as HTML."""
    snapshot = study.snapshot()
    parts: dict[str, Content] = {
        "Network": sections.network(study, snapshot, positions),
        **({"Refinement": refinement(study, snapshot)} if snapshot.model else {}),
        "Data": sections.data(study, snapshot),
        "Statements": sections.statements(snapshot),
        "Decisions": sections.decisions(study, snapshot),
        "Rows set aside": sections.set_aside(study, snapshot),
        "Probabilities": sections.probabilities(study, snapshot),
        "Repeat this run": sections.repeating(snapshot, reproduction_of(snapshot, tables)),
    }
    anchors = {name: name.lower().replace(" ", "-") for name in parts}
    title = f"A Bayesian network of {snapshot.title}"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag(
            "meta",
            http_equiv="Content-Security-Policy",
            content="default-src 'none'; style-src 'unsafe-inline'",
        ),
        tag("title", title),
        tag("style", Markup(STYLE)),
    )
    main = tag(
        "main",
        tag("h1", title),
        _summary(snapshot),
        tag("nav", (tag("a", name, href=f"#{anchor}") for name, anchor in anchors.items())),
        (tag("section", tag("h2", name), part, id=anchors[name]) for name, part in parts.items()),
        tag("footer", f"Written by BANDOLER {version('bandoler-gui')}."),
    )
    return f"<!doctype html>\n{tag('html', head, tag('body', main), lang='en').source}\n"


def _summary(snapshot: Snapshot) -> Content:
    said = counted(len(snapshot.statements), "statement") if snapshot.statements else "no statement"
    verb = "learned from" if snapshot.model is None else "from your model,"
    size = (
        f"{counted(len(snapshot.network.names), 'variable')} and "
        f"{counted(len(snapshot.arcs), 'arc')}, {verb} "
        f"{counted(snapshot.rows - snapshot.excluded, 'row')} and "
        f"{said}."
    )
    alerts = []
    if not snapshot.finished:
        of = "" if snapshot.total_rows is None else f" of {snapshot.total_rows:,}"
        alerts.append(f"Learning is not finished: it stands at row {snapshot.rows:,}{of}.")
    if waiting := len(snapshot.prompts):
        verb = "awaits" if waiting == 1 else "await"
        alerts.append(
            f"{counted(waiting, 'objection')} from the data {verb} an answer: see Decisions."
        )
    return tag("p", size), tag("p", " ".join(alerts), class_="alert") if alerts else None
