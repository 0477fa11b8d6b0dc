"""Surveys a table and guesses its matching. It runs in a process of its own, without Qt."""

from contextlib import suppress
from multiprocessing.connection import Connection

from bandoler_gui.data.matching.guessing import guess_matching
from bandoler_gui.data.matching.survey import survey_rows
from bandoler_gui.support.errors import BandolerError


def serve(pipe: Connection) -> None:
    """Answer each request of one dialog with a survey and a matching, or with an error."""
    with suppress(EOFError, ConnectionError):
        while True:
            _, ((paths, model), options) = pipe.recv()
            try:
                survey = survey_rows(paths, options)
                pipe.send((survey, guess_matching(model, survey)))
            except BandolerError as error:
                pipe.send(error)
