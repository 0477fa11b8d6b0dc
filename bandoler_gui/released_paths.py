"""Keeps the import paths of earlier releases working, for modules that have since moved."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# A released path, and where that module is now.
_MOVED = {
    f"bandoler_gui.{released}": f"bandoler_gui.{present}"
    for released, present in (
        ("dialogue.verdict", "dialogue.prompts"),
        ("errors", "support.errors"),
        ("knowledge.consistency", "knowledge.checks.consistency"),
        ("knowledge.effects", "knowledge.checks.effects"),
        ("network.dag", "graphs.dag"),
        ("study.inquiries.reporting", "study.report.writing"),
        ("study.outcomes", "study.comparison_types"),
    )
}


class ReleasedPaths:
    """An import hook that answers a released path with the module at its present one."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        # Python gives the importer whatever stands in `sys.modules` after this call.
        sys.modules[module.__name__] = import_module(_MOVED[module.__name__])
