"""Loads what an engine needs. The server of `forking.py` imports this once, before it forks."""

import gc

import bandoler_gui.engine.server
import bandoler_gui.ui.importing.previewing  # noqa: F401
from bandoler_gui import Settings, Study
from bandoler_gui.study.examples import CLINIC

Study(CLINIC.table(), Settings(chunk=3000), CLINIC.knowledge()).run()
# A collection in a fork would copy every page that holds an object.
gc.freeze()
