"""Converts the dataclasses of a project to JSON's values and back, by their type annotations."""

from contextvars import Context, ContextVar
from dataclasses import asdict, fields
from functools import cache
from typing import Any, TypeVar, get_args, get_origin

import numpy as np
from cattrs import BaseValidationError, Converter, transform_error

from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.data.encoded.schema_json import schema_from_json, schema_to_json
from bandoler_gui.data.options import ImportOptions, options_from_json, options_to_json
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.knowledge.language.printer import format_statement
from bandoler_gui.knowledge.statements import Statement
from bandoler_gui.network.estimation import Prior
from bandoler_gui.study.settings import Settings
from bandoler_gui.support.arrays import Arrays

_Value = TypeVar("_Value")
# What reading values of the wrong shape raises.
MISSHAPEN = (
    *(ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError),
    BaseValidationError,
)
# What the hooks share with the conversion in hand. One converter serves every conversion, since
# generating its code takes longer than saving a small project.
_arrays: ContextVar[Arrays] = ContextVar("arrays")
_numbers: ContextVar[dict[Statement, int]] = ContextVar("numbers")
_statements: ContextVar[list[Statement]] = ContextVar("statements")


def to_json(value: object, arrays: Arrays) -> dict[str, Any]:
    """A dataclass as a JSON object.

    An array goes into `arrays`, and its name stands for it. A statement is spelled once, under
    "statements", and its number there stands for it.
    """
    context = Context()
    context.run(_arrays.set, arrays)
    context.run(_numbers.set, {})
    plain: dict[str, Any] = context.run(_converter().unstructure, value)
    return plain | {"statements": list(map(format_statement, context[_numbers]))}


def from_json(plain: dict[str, Any], kind: type[_Value], arrays: Arrays) -> _Value:
    """The reverse of `to_json`. Raises one of `MISSHAPEN` for anything else."""
    context = Context()
    context.run(_arrays.set, arrays)
    context.run(_statements.set, [parse_knowledge(line)[0] for line in plain["statements"]])
    return context.run(_converter().structure, plain, kind)


def cause_of(error: BaseException) -> str:
    """What one of `MISSHAPEN` says is wrong, and where in the document if that is known."""
    if isinstance(error, BaseValidationError):
        return transform_error(error, "project", lambda inner, _: cause_of(inner))[0]
    return f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")


@cache
def _converter() -> Converter:
    converter = Converter()
    converter.register_unstructure_hook_func(_is_array, _stored)
    converter.register_unstructure_hook(Statement, _numbered)
    converter.register_unstructure_hook(Status, lambda status: status.name)
    converter.register_unstructure_hook(Schema, schema_to_json)
    converter.register_unstructure_hook(ImportOptions, options_to_json)
    converter.register_unstructure_hook(Settings, _settings_to_json)
    for kind in (int, float, bool):
        # JSON cannot hold numpy's own numbers.
        converter.register_unstructure_hook(kind, kind)
    converter.register_structure_hook_func(_is_array, _loaded)
    converter.register_structure_hook(Statement, lambda number, _: _statements.get()[number])
    converter.register_structure_hook(Status, lambda name, _: Status[name])
    converter.register_structure_hook(Schema, lambda part, _: schema_from_json(part))
    converter.register_structure_hook(ImportOptions, lambda part, _: options_from_json(part))
    converter.register_structure_hook(Settings, lambda part, _: _settings(part))
    converter.register_structure_hook_func(lambda each: each is int, lambda n, _: _count(n))
    return converter


def _numbered(statement: Statement) -> int:
    numbers = _numbers.get()
    return numbers.setdefault(statement, len(numbers))


def _stored(array: np.ndarray) -> str:
    arrays = _arrays.get()
    arrays[name := f"arrays/{len(arrays)}"] = array
    return name


def _loaded(name: str, annotation: object) -> np.ndarray:
    element = get_args(get_args(annotation)[1])[0]
    return _arrays.get()[name].astype(element, casting="equiv", copy=False)


def _is_array(annotation: object) -> bool:
    return get_origin(annotation) is np.ndarray


def _settings_to_json(settings: Settings) -> dict[str, Any]:
    plain = {field.name: getattr(settings, field.name) for field in fields(settings)}
    return plain | {
        "prior": asdict(settings.prior),
        "parameters": {name: float(value) for name, value in settings.parameters.items()},
        "importing": options_to_json(settings.importing),
    }


def _settings(plain: dict[str, Any]) -> Settings:
    parts: dict[str, Any] = {
        "prior": Prior(**plain["prior"]),
        "importing": options_from_json(plain["importing"]),
    }
    return Settings(**plain | parts)


def _count(plain: object) -> int:
    # The keys of a JSON object are always text.
    number = int(plain) if isinstance(plain, str) and plain.isdecimal() else plain
    if not isinstance(number, int) or number < 0:
        raise ValueError(f"{plain!r} stands where a count should")
    return number
