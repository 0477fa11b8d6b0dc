"""How well a column is predicted in rows that the network was not learned from."""

from dataclasses import dataclass, replace

import numpy as np

from bandoler_gui.data.encoded.block import join_blocks, row_ids_of
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.knowledge.compile.stages import is_staged
from bandoler_gui.knowledge.statements import Statement
from bandoler_gui.study.inquiries.accuracy import Accuracy, accuracy_of
from bandoler_gui.study.inquiries.forecasting import NO_TRUTH, forecast
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.study_view import StudyView
from bandoler_gui.support.arrays import Ints
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted


@dataclass(frozen=True)
class CrossValidate:
    """The inquiry for k-fold cross-validation. Each fold's network is learned afresh."""

    target: str
    folds: int = 5

    def __call__(self, study: StudyView) -> Accuracy:
        from bandoler_gui.study.study import Study

        study.model.number_of(self.target)
        study.model.need_rows()
        snapshot, lost = study.snapshot(), study.model.lost_rows
        names, schema = snapshot.network.names, study.schema
        rows = join_blocks([block for _, block in study.model.kept()], schema)
        if not 2 <= self.folds <= len(rows):
            raise BandolerError(f"Use from 2 folds to one for each row, not {self.folds}.")
        fold_of = self._folds(rows.codes[schema.names.index(self.target)], study.settings.seed)
        usable = join_blocks(list(study.model.admitted(names)), schema.part(names))
        settings, forecasts = _for_a_fold(snapshot.settings, study), []
        for fold in range(self.folds):
            training = rows.picked(np.flatnonzero(fold_of != fold))
            knowledge = [
                _rescheduled(statement, lost, len(training) / len(rows))
                for statement in study.knowledge
                if statement.until is None or statement.until > lost
            ]
            table = Table(snapshot.title, schema, training)
            network = Study(table, settings, knowledge, pulse=study.pulse).run().network
            is_held = np.isin(row_ids_of(usable), row_ids_of(rows)[fold_of == fold])
            held = usable.picked(np.flatnonzero(is_held)).columns(
                [*map(names.index, network.names)]
            )
            own = schema.part(network.names)
            forecasts.append(forecast(network, self.target, held, own, study.pulse))
        truth = np.concatenate([each.truth for each in forecasts])
        if not (has_truth := truth != NO_TRUTH).any():
            raise BandolerError(f'No learned row records "{self.target}".')
        probabilities = np.concatenate([each.probabilities for each in forecasts])
        setting = f"In {self.folds}-fold cross-validation"
        found = accuracy_of(
            forecasts[0].target, probabilities[has_truth], truth[has_truth], setting
        )
        notes = []
        if untested := int((~has_truth).sum()):
            notes.append(f"Not tested: {counted(untested, 'row')} with {self.target} blank or set.")
        if sampled := sum(each.sampled for each in forecasts):
            notes.append(f"For {counted(sampled, 'row')} with many gaps, the chances were sampled.")
        if settings.half_life:
            notes.append("Old rows are tested too, though the network forgets them.")
        return replace(found, notes=tuple(notes))

    def _folds(self, states: np.ndarray, seed: int) -> Ints:
        """Each state's rows are dealt out evenly, at random."""
        lots = np.random.default_rng((seed, 2)).random(len(states))
        return np.lexsort((lots, states)).argsort() % self.folds


def _for_a_fold(settings: Settings, study: StudyView) -> Settings:
    """A fold's settings: rows in the study's order, and in one chunk if that is as good."""
    is_plain = settings.learner == "lattice" and not settings.half_life
    at_once = is_plain and not any(map(is_staged, study.knowledge))
    chunk = "all" if at_once else settings.chunk
    return replace(settings, dialogue=False, in_order=True, chunk=chunk)


def _rescheduled(statement: Statement, first: int, share: float) -> Statement:
    """The statement with its start and end scaled to a fold: a share of the rows from `first`."""
    since = int(max(statement.since - first, 0) * share)
    until = statement.until and max(int((statement.until - first) * share), since + 1)
    return replace(statement, since=since, until=until)
