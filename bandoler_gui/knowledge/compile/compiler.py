"""Compiles statements into the five biases."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.search import Operators, Strategy
from bandoler_gui.biases.sources import Sources
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.graphs.dag import Arc
from bandoler_gui.knowledge.compile.filter_compiler import compile_filter
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.compile.score_compiler import compile_score
from bandoler_gui.knowledge.compile.space_compiler import compile_space
from bandoler_gui.knowledge.compile.stages import in_force
from bandoler_gui.knowledge.language.printer import brief
from bandoler_gui.knowledge.statements import Dial, Extent, Statement, Structure, Tune, Without

_STEPS = {Dial.ARC_STEP: "arc_step", Dial.MOVE_STEP: "move_step", Dial.KICK_STEP: "kick_step"}


def compile_knowledge(knowledge: Sequence[Statement], schema: Schema, rows: int = 0) -> Biases:
    """The biases that consistent statements give once `rows` rows are learned.

    It is a pure function. Variables are numbered as the schema lists them.
    """
    scope, holding = Scope(knowledge, schema), in_force(knowledge, rows)
    return Biases(
        compile_space(holding, scope),
        compile_filter(holding, scope),
        _operators(holding),
        compile_score(holding, scope, rows),
        _strategy(holding, scope),
    )


def _operators(knowledge: Sequence[Statement]) -> Operators:
    chosen: dict[str, Any] = {}
    sources: dict[str, Sources] = defaultdict(tuple)
    for statement in knowledge:
        match statement:
            case Without(operators):
                settings: dict[str, Any] = dict.fromkeys(operators, False)
            case Tune(dial, value) if dial in _STEPS:
                settings = {_STEPS[dial]: int(value)}
            case _:
                continue
        chosen |= settings
        for name in settings:
            sources[name] += (brief(statement),)
    return Operators(**chosen, sources=dict(sources))


def _strategy(knowledge: Sequence[Statement], scope: Scope) -> Strategy:
    effort, beam = 1.0, None
    guess: list[Arc] = []
    sources: dict[str, Sources] = defaultdict(tuple)
    for statement in knowledge:
        match statement:
            case Tune(Dial.EFFORT, value):
                name, effort = "effort", value
            case Tune(Dial.BEAM, value):
                name, beam = "beam", int(value)
            case Structure(Extent.GUESS, arcs, links):
                name = "guess"
                guess += [(scope.number(a), scope.number(b)) for a, b in (*arcs, *links)]
            case _:
                continue
        sources[name] += (brief(statement),)
    return Strategy(effort, beam, tuple(dict.fromkeys(guess)), dict(sources))
