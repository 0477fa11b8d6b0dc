"""`python3 run.py bench dialogue [PART...]`: the dialogue's benchmarks."""

import argparse
from pathlib import Path

from bandoler_gui import Settings
from bandoler_gui.study.warm_up import warm_up
from benchmarks.dialogue import (
    accusations,
    asking,
    bad_batches,
    changes,
    confidence,
    hidden_causes,
    real_tables,
)
from benchmarks.dialogue.expert import NETWORKS
from benchmarks.dialogue.numeric_changes import measure_numeric_changes
from benchmarks.dialogue.numeric_confidence import measure_numeric_confidence


def measure_dialogue(arguments: list[str]) -> None:
    parts = {
        "alarms": lambda: accusations.measure_false_alarms(
            options.data, options.seeds, options.rows
        ),
        "catches": lambda: accusations.measure_catches(options.data, options.seeds),
        "denials": lambda: accusations.measure_denials(options.data, options.seeds),
        "questions": lambda: asking.measure_questions(options.data, options.seeds),
        "confidence": lambda: confidence.measure_confidence(
            options.data, options.seeds, options.plot
        ),
        "changes": lambda: changes.measure_changes(options.seeds),
        "numeric-confidence": lambda: measure_numeric_confidence(options.seeds),
        "numeric-changes": lambda: measure_numeric_changes(options.seeds),
        "hidden": lambda: hidden_causes.measure_hidden_causes(options.seeds, options.rows),
        "hidden-real": hidden_causes.measure_real_suspects,
        "hidden-time": lambda: hidden_causes.measure_search_time(options.seeds[0]),
        "tiers": lambda: real_tables.measure_tiers(options.seeds),
        "time": lambda: accusations.measure_time(options.data, options.seeds),
        "real": lambda: real_tables.measure_real_tables(options.seeds),
        "batches": lambda: bad_batches.measure_bad_batches(options.data, options.seeds),
    }
    parser = argparse.ArgumentParser(prog="python3 run.py bench dialogue", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(parts)} (default: all)"
    )
    parser.add_argument("--data", nargs="+", default=NETWORKS, help="these networks or worlds")
    parser.add_argument("--rows", nargs="+", type=int, default=[30, 300, 3000, 50_000])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--plot", type=Path, help="draw the calibration plots in this file")
    options = parser.parse_args(arguments)
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}; choose from {', '.join(parts)}")
    warm_up(Settings.learner, Settings.score)
    for part in options.parts or parts:
        parts[part]()
