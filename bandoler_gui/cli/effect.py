"""`bandoler effect`: what setting one variable would do to another."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from bandoler_gui.cli.printing import print_json, print_notes
from bandoler_gui.cli.query_source import split_finding, subject
from bandoler_gui.study.inquiries.effect import EffectOf
from bandoler_gui.study.settings import Settings
from bandoler_gui.support.errors import BandolerError


def report_effect(
    path: Path, asked: EffectOf, knowledge: Sequence[Path], settings: Settings, *, as_json: bool
) -> None:
    """The exposure and the outcome are as they were typed, perhaps with their states."""
    with subject(path, knowledge, settings) as (snapshot, study):
        exposure, exposed = split_finding(asked.exposure, snapshot.schema.names)
        outcome, event = split_finding(asked.outcome, snapshot.schema.names)
        inquiry = replace(asked, exposure=exposure, exposed=exposed, outcome=outcome, event=event)
        try:
            effect = inquiry(study) if study else inquiry.without_rows(snapshot)
        except BandolerError as error:
            raise BandolerError(f"{path}: {error}") from None
    if as_json:
        print_json(asdict(effect))
        return
    lines = (
        effect.sentence,
        effect.observed_sentence,
        effect.adjustment_sentence,
        effect.assumptions,
    )
    print("\n".join(filter(None, lines)))
    print_notes(effect.warnings, "Warning")
