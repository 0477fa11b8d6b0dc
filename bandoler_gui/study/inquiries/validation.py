"""How well a column is predicted in rows that the network was not learned from."""

from dataclasses import dataclass, replace

from bandoler_gui.study.inquiries.accuracy import Accuracy, accuracy_of_forecast
from bandoler_gui.study.inquiries.forecasts.forecasting import (
    NO_TRUTH,
    blend_note,
    forecast,
    joined,
    sampling_notes,
)
from bandoler_gui.study.inquiries.forecasts.stacking import blend_of, learn_folds
from bandoler_gui.study.study_view import StudyView
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted


@dataclass(frozen=True)
class CrossValidate:
    """The inquiry for k-fold cross-validation. Each fold's network is learned afresh."""

    target: str
    folds: int = 5
    # As for `Predict`.
    network_only: bool = False

    def __call__(self, study: StudyView) -> Accuracy:
        study.model.number_of(self.target)
        study.model.need_rows()
        if not 2 <= self.folds <= sum(len(block) for _, block in study.model.kept()):
            raise BandolerError(f"Use from 2 folds to one for each row, not {self.folds}.")
        folds = list(learn_folds(study, self.target, self.folds, with_ridge=not self.network_only))
        forecasts, shares = [], []
        for fold in folds:
            blend = blend_of(fold.ridge, (other for other in folds if other is not fold))
            schema = study.schema.part(fold.network.names)
            forecasts.append(
                forecast(fold.network, self.target, fold.held, schema, study.pulse, blend)
            )
            shares.append(blend.share if blend else 0.0)
        whole = joined(forecasts)
        if not (has_truth := whole.truth != NO_TRUTH).any():
            raise BandolerError(f'No learned row records "{self.target}".')
        found = accuracy_of_forecast(whole, has_truth, f"In {self.folds}-fold cross-validation")
        notes = [blend_note("tested", sum(shares) / len(shares))] if any(shares) else []
        if untested := int((~has_truth).sum()):
            notes.append(f"Not tested: {counted(untested, 'row')} with {self.target} blank or set.")
        notes += sampling_notes(whole)
        if study.settings.half_life:
            notes.append("Old rows are tested too, though the network forgets them.")
        return replace(found, notes=tuple(notes))
