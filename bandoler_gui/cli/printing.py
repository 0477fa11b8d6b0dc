"""Results go to standard output, and notes after them to standard error."""

import json
import sys
from collections.abc import Iterable


def print_json(result: object) -> None:
    """Prints the result as one line of JSON."""
    print(json.dumps(result, allow_nan=False), flush=True)


def print_notes(notes: Iterable[str], label: str = "Note") -> None:
    """Prints each note to standard error, after whatever results have been printed."""
    sys.stdout.flush()
    for note in notes:
        print(f"{label}: {note}", file=sys.stderr)
