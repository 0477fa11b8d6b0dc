"""Reads and writes import options as a JSON file."""

import json
from pathlib import Path

from bandoler_gui.data.options import ImportOptions, options_from_json, options_to_json
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.output_files import write_atomically
from bandoler_gui.support.text_files import open_text


def read_import_options(path: Path) -> ImportOptions:
    """The import options that a JSON file holds."""
    try:
        with path.open("rb") as file, open_text(file, str(path)) as text:
            plain = json.load(text)
    except OSError as error:
        raise BandolerError(f"{path} cannot be read: {error.strerror or error}.") from None
    except json.JSONDecodeError as error:
        raise BandolerError(f"{path}, line {error.lineno}: not JSON: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise BandolerError(f"{path} is not a JSON file of import options.") from None
    try:
        return options_from_json(plain)
    except BandolerError as error:
        raise BandolerError(f"{path}: {error}") from None


def write_import_options(options: ImportOptions, path: Path) -> None:
    """Save import options as a JSON file, replacing any old one only when it is whole."""
    text = json.dumps(options_to_json(options), ensure_ascii=False, indent=2)
    write_atomically(path, f"{text}\n".encode())
