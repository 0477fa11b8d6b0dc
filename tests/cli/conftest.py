import pytest

from bandoler_gui.__main__ import main


@pytest.fixture
def bandoler(capfd):
    """Runs a command, and returns its status, standard output and standard error."""

    def run(*arguments):
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        return status, *capfd.readouterr()

    return run
