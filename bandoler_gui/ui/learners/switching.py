"""Which changes of the settings a study can take without starting again."""

from dataclasses import replace

from bandoler_gui.study.commands import Command, SetLearner, SetPrior
from bandoler_gui.study.settings import Settings


def commands_between(old: Settings, new: Settings) -> list[Command] | None:
    """The commands that take a study from the old settings to the new, or None if none can."""
    if replace(new, prior=old.prior, learner=old.learner, parameters=old.parameters) != old:
        return None
    return catch_up_commands(old, new)


def catch_up_commands(old: Settings, new: Settings) -> list[Command]:
    """The commands that give a study the new prior and learner, whatever else differs."""
    commands: list[Command] = [] if new.prior == old.prior else [SetPrior(new.prior)]
    if (new.learner, new.parameters) != (old.learner, old.parameters):
        commands.append(SetLearner(new.learner, new.parameters))
    return commands
