"""How verdicts read, on made-up values."""

import pytest

from bandoler_gui.dialogue.prompts import EffectSize, Status, Verdict
from bandoler_gui.dialogue.verdict_words import (
    confidence_lines,
    in_brief,
    sentences_of,
    statistics_of,
    tally,
)
from bandoler_gui.graphs.arc_report import ArcReport


def verdicts(claim, **counts):
    statuses = [Status[name.upper()] for name, count in counts.items() for _ in range(count)]
    return [Verdict(claim, "A", f"B{place}", status) for place, status in enumerate(statuses)]


@pytest.mark.parametrize(
    ("found", "text"),
    [
        (verdicts("arc", supported=5, unchecked=2), "5 of 7 supported; 2 too weak to tell"),
        (
            verdicts("arc", leaning=1, supported=1, undirected=2, contradicted=1),
            "3 of 5 supported (the rows cannot tell the direction of 2); 1 contradicted; "
            "the data lean against 1",
        ),
        (verdicts("no link", tension=2, supported=3), "the data pull against 2 pairs"),
        (verdicts("no path", undirected=4), ""),
        (
            verdicts("link", supported=2) + verdicts("no link", contradicted=1),
            "2 of 2 supported; 1 other pair contradicted",
        ),
        (verdicts("arc", supported=1), ""),
    ],
)
def test_the_count_of_a_statements_verdicts(found, text):
    assert tally(found) == text


def test_the_size_comes_first_and_the_statistics_apart():
    size = EffectSize("correlation", 0.3, 0.2, 0.4, "They correlate at 0.3 (0.2 to 0.4).")
    verdict = Verdict("arc", "A", "B", Status.SUPPORTED, size, 0.00312)
    assert sentences_of(verdict) == "Supported. They correlate at 0.3 (0.2 to 0.4)."
    assert statistics_of(verdict) == "Test of no link: p = 0.0031."


@pytest.mark.parametrize(
    ("measure", "text"),
    [
        ("risk difference", "Risk difference +12 points (95% interval −3 to +27)"),
        ("mean difference", "Mean difference +0.123 (95% interval −0.031 to +0.274)"),
        ("correlation", "Correlation 0.12 (95% interval −0.03 to 0.27)"),
    ],
)
def test_a_size_in_brief(measure, text):
    verdict = Verdict(
        "arc", "A", "B", Status.UNCHECKED, EffectSize(measure, 0.123, -0.031, 0.274, "")
    )
    assert in_brief(verdict) == f"Too weak to tell. {text}."


@pytest.mark.parametrize(
    ("arc", "claim", "lines"),
    [
        (ArcReport("A", "B", required=True, direction_stated=True), "arc", []),
        (ArcReport("A", "B", direction_stated=True), "path", []),
        (ArcReport("A", "B", required=True, direction=0.7), "link", ["its direction: 70%."]),
        (ArcReport("A", "B", direction_stated=True), "no path", ["the link: over 99%."]),
    ],
)
def test_what_a_statement_fixes_has_no_confidence(arc, claim, lines):
    verdict = Verdict(claim, "A", "B", Status.SUPPORTED)
    assert list(confidence_lines(arc, verdict)) == [f"Confidence in {line}" for line in lines]
