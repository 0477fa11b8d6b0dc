"""Verdicts and confidence in plain words, the same in the window, the terminal and the report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import expm1, sqrt

from bandoler_gui.dialogue.prompts import EffectSize, Status, Verdict
from bandoler_gui.graphs.arc_report import ArcReport
from bandoler_gui.support.phrases import counted, rounded

_TITLES = {
    "arc": "{} → {}",
    "link": "{} — {}",
    "path": "{} ⇝ {}",
    "no arc": "No arc {} → {}",
    "no link": "No link {} — {}",
    "no path": "No path {} ⇝ {}",
    "probabilities": "The probabilities of {1}",
}
_SHORT = {Status.SUPPORTED: "supported", Status.CONTRADICTED: "contradicted"}
# What a number of verdicts have in common, the weightiest first.
_COUNTS = {
    Status.CONTRADICTED: "{} contradicted",
    Status.TENSION: "the data pull against {}",
    Status.OVERRULED: "{} overruled by the data",
    Status.LEANING: "the data lean against {}",
    Status.UNCHECKED: "{} too weak to tell",
}
_OBJECTIONS: list[Status] = [status for status in _COUNTS if status is not Status.UNCHECKED]


def is_denial(verdict: Verdict) -> bool:
    """Whether its claim is that something is absent."""
    return verdict.claim.startswith("no ")


def is_supported_link(verdict: Verdict) -> bool:
    """Whether it asserts something that the data bear out, if perhaps not its direction."""
    return not is_denial(verdict) and verdict.status in (Status.SUPPORTED, Status.UNDIRECTED)


def title_of(verdict: Verdict) -> str:
    """What is claimed, such as "A → B"."""
    return _TITLES[verdict.claim].format(verdict.first, verdict.second)


def status_of(verdict: Verdict) -> str:
    """How the claim stands, as a phrase."""
    if verdict.status is Status.UNDIRECTED:
        link = "linked" if is_denial(verdict) else "supported as a link"
        return f"{link}, but the rows cannot tell which way"
    if verdict.status is Status.UNCHECKED:
        return "these rows cannot tell" if is_denial(verdict) else "too weak to tell"
    return _SHORT.get(verdict.status, verdict.status.value)


def sentences_of(verdict: Verdict) -> str:
    """How the claim stands, and the size of what the rows show."""
    text = _status_and_size(verdict)
    return text[0].upper() + text[1:]


def what_the_data_say(verdict: Verdict) -> str:
    """The same, to follow a sentence which says that the claim is the expert's."""
    return f"The data's verdict: {_status_and_size(verdict)}"


def in_brief(verdict: Verdict) -> str:
    """How the claim stands, and only the figures of its size."""
    status = status_of(verdict)
    size = f" {_figures(verdict.size)}." if verdict.size else ""
    return f"{status[0].upper()}{status[1:]}.{size}"


def statistics_of(verdict: Verdict) -> str:
    """The test and its p-value, for those who ask. Empty if there was no test."""
    if verdict.details or verdict.p_value is None:
        return verdict.details
    return f"Test of no link: p = {verdict.p_value:.2g}."


def objections_first(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Those that the data object to, the weightiest first, and then the rest as they stood."""
    places = {status: place for place, status in enumerate(_OBJECTIONS)}
    return sorted(verdicts, key=lambda verdict: places.get(verdict.status, len(places)))


def tally(verdicts: Sequence[Verdict]) -> str:
    """A count such as "5 of 7 supported; 2 too weak to tell". Empty if there is little to count.

    Only a few of the pairs that a statement keeps apart have verdicts, so of those it counts just
    the objections.
    """
    if len(verdicts) < 2:
        return ""
    asserted = Counter(verdict.status for verdict in verdicts if not is_denial(verdict))
    denied = Counter(verdict.status for verdict in verdicts if is_denial(verdict))
    parts = []
    if asserted:
        supported, undirected = sum(map(is_supported_link, verdicts)), asserted[Status.UNDIRECTED]
        which = "" if undirected == supported else f" of {undirected:,}"
        caveat = f" (the rows cannot tell the direction{which})" if undirected else ""
        parts.append(f"{supported:,} of {asserted.total():,} supported{caveat}")
        parts += [text.format(f"{asserted[s]:,}") for s, text in _COUNTS.items() if asserted[s]]
    noun = "other pair" if asserted else "pair"
    parts += [_COUNTS[s].format(counted(denied[s], noun)) for s in _OBJECTIONS if denied[s]]
    return "; ".join(parts)


def is_imposed(arc: ArcReport, verdict: Verdict | None) -> bool:
    """Whether a statement asks for its link, so that its confidence says nothing of the data."""
    return arc.required or (verdict is not None and verdict.claim == "path")


def how_sure(chance: float) -> str:
    """A confidence as a percentage. It comes from a sample of networks, so is never all or none."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"


def confidence_lines(arc: ArcReport, verdict: Verdict | None) -> Iterator[str]:
    """The confidence in an arc's link and in its direction, but not in what a statement fixes."""
    if not is_imposed(arc, verdict):
        yield f"Confidence in the link: {how_sure(arc.presence)}."
    if arc.causal and not arc.direction_stated:
        yield f"Confidence in its direction: {how_sure(arc.direction)}."


def as_correlation(strength: float) -> float:
    """The correlation of two normal variables that share so many nats a row (Linfoot, 1957)."""
    return sqrt(-expm1(-2 * max(strength, 0.0)))


def _figures(size: EffectSize) -> str:
    values = (size.estimate, size.low, size.high)
    if size.measure == "risk difference":
        digits = int(max(map(abs, values)) < 0.05)
        estimate, low, high = (f"{100 * value:+.{digits}f}" for value in values)
        estimate += " points"
    elif size.measure == "correlation":
        estimate, low, high = (f"{value:.2f}" for value in values)
    else:
        estimate, low, high = ("+" * (value > 0) + rounded(value) for value in values)
    return f"{size.measure.capitalize()} {estimate} (95% interval {low} to {high})".replace(
        "-", "−"
    )


def _status_and_size(verdict: Verdict) -> str:
    return f"{status_of(verdict)}. {verdict.size.sentence if verdict.size else ''}".strip()
