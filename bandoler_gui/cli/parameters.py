"""Learners and their parameters, as the command line names them."""

from collections.abc import Sequence

from bandoler_gui.learners.base.descriptions import DESCRIPTIONS
from bandoler_gui.study.comparison_types import Entrant
from bandoler_gui.study.settings import LEARNER_NAMES, Settings
from bandoler_gui.support.errors import BandolerError

SET_HELP = "A parameter of the learner. " + " ".join(
    f"{learner}: {', '.join(f'{p.name}={p.default:g}' for p in description.parameters)}."
    for learner, description in DESCRIPTIONS.items()
    if description.parameters
)


def parameters_of(assignments: Sequence[str] | None) -> dict[str, float]:
    """The learner's parameters that `--set NAME=VALUE` gives."""
    parameters = {}
    for assignment in assignments or ():
        name, _, value = assignment.partition("=")
        try:
            parameters[name.strip()] = float(value)
        except ValueError:
            raise BandolerError(f'--set takes NAME=NUMBER, not "{assignment}".') from None
    return parameters


def entrants_of(learners: Sequence[str], assignments: Sequence[str] | None) -> list[Entrant]:
    """The learners to compare, each with its parameters.

    `NAME=VALUE` goes to every learner that has that parameter, `LEARNER.NAME=VALUE` to one.
    """
    names = [name.strip() for listed in learners for name in listed.split(",")]
    names = [n for name in names for n in (LEARNER_NAMES if name == "all" else [name])]
    chosen: dict[str, dict[str, float]] = {Settings(name).learner: {} for name in names}
    given = parameters_of(assignments)
    # One that names its learner overrules one that does not.
    for key in sorted(given, key=lambda key: "." in key):
        learner, _, name = key.rpartition(".")
        having = [n for n in chosen if any(p.name == name for p in DESCRIPTIONS[n].parameters)]
        if not (takers := [learner] if learner in chosen else [] if learner else having):
            raise BandolerError(f'No learner in this comparison has a parameter "{key}".')
        for taker in takers:
            chosen[taker][name] = given[key]
    for learner, parameters in chosen.items():
        Settings(learner, parameters=parameters)
    return [Entrant(*each) for each in chosen.items()]
