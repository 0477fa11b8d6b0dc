"""Every import path and signature that a release documented still works."""

from importlib import import_module
from inspect import signature
from operator import attrgetter
from pathlib import Path

PROMISES = [
    line
    for listing in sorted(Path(__file__).parent.glob("*/python-api.txt"))
    for line in listing.read_text().splitlines()
    if not line.startswith("#")
]


def check_signature(function, released):
    """It takes every call that the released one took, with each argument in the same role."""
    now = signature(function)
    by_place = [word.strip("=") for word in released if not word.startswith("*")]
    by_name = {word.strip("*="): None for word in released if word.startswith("*")}
    assert list(now.parameters)[: len(by_place)] == by_place
    now.bind(*by_place, **by_name)
    needed = {word for word in released if not word.endswith("=")}
    now.bind(*needed.intersection(by_place), **{w[1:]: None for w in needed if w.startswith("*")})


def test_every_documented_name_can_be_imported_and_called_as_before():
    assert len(PROMISES) > 150
    broken = []
    for promise in PROMISES:
        module, _, call = promise.partition(" ")
        name, is_called, parameters = call.removesuffix(")").partition("(")
        try:
            found = attrgetter(name)(import_module(module))
            if is_called:
                check_signature(found, parameters.split())
        except (AssertionError, AttributeError, ImportError, TypeError) as error:
            broken.append(f"{promise}: {error}")
    assert not broken
