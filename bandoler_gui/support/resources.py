"""Finds `resources/` in a checkout, a wheel or a frozen build."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def resource_path(*parts: str) -> Path:
    """The path of a shipped file, given its path under `resources/`."""
    checkout = _PACKAGE.parent / "resources"
    in_checkout = (_PACKAGE.parent / "pyproject.toml").is_file() and checkout.is_dir()
    return (checkout if in_checkout else _PACKAGE / "_resources").joinpath(*parts)
