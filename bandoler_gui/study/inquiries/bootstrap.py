"""An outcome's probability under interventions, refitted on resampled rows."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import accumulate

import numpy as np
from scipy.sparse import csr_array

from bandoler_gui.counts.patterns import distinct_patterns
from bandoler_gui.data.encoded.block import family_mask_of
from bandoler_gui.graphs.dag import Arc
from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.network.inference.intervention import intervened
from bandoler_gui.network.inference.junction_tree import junction_tree
from bandoler_gui.network.inference.marginals import LIVE, infer
from bandoler_gui.study.study_view import StudyView
from bandoler_gui.support.arrays import Floats, Ints

_NUMBERS_AT_ONCE = 4_000_000


class CptBootstrap:
    """A bootstrap of the CPTs of part of a study's network, from the rows that it counts."""

    def __init__(self, study: StudyView, part: Factorisation) -> None:
        model, self._part, self._poll_cancel = study.model, part, study.pulse
        numbers = list(map(model.number_of, part.names))
        self._pseudo_counts = [
            model.cpt_counts(numbers[child], [numbers[p] for p in parents]).pseudo_counts
            for child, parents in part.dag.families
        ]
        blocks = model.counted(numbers)
        codes = np.hstack([block.codes for block in blocks])
        family_mask = np.hstack([family_mask_of(block) for block in blocks])
        weights = np.concatenate([np.full(len(block), block.weight) for block in blocks])
        # Rows that are alike are drawn together.
        marks = [
            np.unique(weights, return_inverse=True)[1],
            *codes,
            *family_mask[family_mask.any(1)],
        ]
        kinds, patterns = distinct_patterns(marks)
        self._sizes = np.bincount(patterns)
        codes, worth = codes[:, kinds], weights[kinds] * ~family_mask[:, kinds]
        self._starts = list(accumulate((table.size for table in part.tables), initial=0))
        cells = [
            start + np.ravel_multi_index(tuple(codes[[*parents, child]]), table.shape)
            for (child, parents), table, start in zip(
                part.dag.families, part.tables, self._starts, strict=False
            )
        ]
        places = (np.concatenate(cells), np.tile(np.arange(len(kinds)), len(cells)))
        self._counting = csr_array((worth.ravel(), places), (self._starts[-1], len(kinds)))

    def fitted(self) -> Factorisation:
        """The network with its CPTs estimated from the rows as they are, without resampling."""
        tables = self._tables(self._sizes[:, None])
        return replace(self._part, tables=tuple(table[..., 0] for table in tables))

    def resampled(self, resamples: int, seed: int) -> Iterator[Factorisation]:
        """Networks whose tables have a last axis for some of the resamples."""
        random, rows = np.random.default_rng(seed), int(self._sizes.sum())
        step = max(1, _NUMBERS_AT_ONCE // sum(self._counting.shape))
        for done in range(0, resamples, step):
            self._poll_cancel()
            drawn = random.multinomial(rows, self._sizes / rows, min(step, resamples - done))
            yield replace(self._part, tables=self._tables(drawn.T))

    def _tables(self, drawn: Ints) -> tuple[Floats, ...]:
        counts = np.split(self._counting @ np.ascontiguousarray(drawn, float), self._starts[1:-1])
        smoothed = (
            own.reshape(*pseudo_counts.shape, -1) + pseudo_counts[..., None]
            for own, pseudo_counts in zip(counts, self._pseudo_counts, strict=True)
        )
        return tuple(table / table.sum(axis=-2, keepdims=True) for table in smoothed)


def risks(
    resampled: Factorisation,
    setting: tuple[int, int],
    event: tuple[int, int],
    not_causal: Collection[Arc],
    poll_cancel: Callable[[], None],
) -> Floats:
    """For each resample, the probability of a (variable, state) once another is set."""
    cut, (outcome, state) = intervened(resampled, dict([setting]), not_causal), event
    scopes = tuple((*parents, child) for child, parents in cut.dag.families)
    tree, found = junction_tree(scopes, cut.sizes, LIVE.cells), []
    step = 1 if tree is None else max(1, _NUMBERS_AT_ONCE // tree.cells)
    for start in range(0, cut.tables[0].shape[-1], step):
        poll_cancel()
        tables = [table[..., start : start + step] for table in cut.tables]
        if tree is not None:
            found += tree.solve(tables, [outcome])[0][outcome][state].tolist()
            continue
        one, name = replace(cut, tables=tuple(t[..., 0] for t in tables)), cut.names[outcome]
        found.append([*infer(one, targets=[name], effort=LIVE).marginals[name].values()][state])
    return np.array(found)
