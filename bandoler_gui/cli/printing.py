"""Results go to standard output, and notes after them to standard error."""

import json
import sys
from collections.abc import Iterable


def print_json(result: object) -> None:
    print(json.dumps(result, allow_nan=False), flush=True)


def print_notes(notes: Iterable[str], label: str = "Note") -> None:
    sys.stdout.flush()
    for note in notes:
        print(f"{label}: {note}", file=sys.stderr)
