"""Finds the public tables and networks that are kept beside the project, not in it."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2] / "shared" / "data"


def shared_path(*parts: str) -> Path:
    """The file's path. Without it the test is skipped, except in CI, where it fails."""
    path = ROOT.joinpath(*parts)
    if not path.exists():
        reason = f"{path} is absent: the public data sets are not part of the project."
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason, allow_module_level=True)
    return path
