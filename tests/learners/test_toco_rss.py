"""TOCO and RSS, on a hill climber that has nothing to do with networks, and then on one."""

import numpy as np
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.learners.papers.climbing import climb
from bandoler_gui.learners.papers.toco_rss import IncrementalSearch
from tests.learners.bare import Bare
from tests.worlds import random_network, table_of


class Shopping:
    """A model takes at most one item from each shelf. `worth[shelf, item]` is what that gains."""

    def __init__(self, worth):
        self.worth, self.scored = np.array(worth, float), set()

    def parts(self, model):
        return list(enumerate(model))

    def legal(self, model):
        return np.array([[item is None] * self.worth.shape[1] for item in model])

    def gains(self, model, wanted):
        self.scored |= set(map(tuple, np.argwhere(wanted).tolist()))
        return np.where(wanted, self.worth, -np.inf)

    def after(self, model, move):
        return (*model[: move[0]], move[1], *model[move[0] + 1 :])


EMPTY = (None,) * 5
WORTH = [[worth, worth - 1, -2, -3] for worth in (50, 40, 30, 20)] + [[-1, -2, -3, -4]]


def revised(changes, n_toco=1, n_rss=2, k=0):
    search = IncrementalSearch(n_toco, n_rss, k)
    assert search.revise(Shopping(WORTH), EMPTY) == (climb(Shopping(WORTH), EMPTY), None)
    later = Shopping(WORTH)
    for move, worth in changes.items():
        later.worth[move] = worth
    return *search.revise(later, EMPTY), later.scored


@pytest.mark.parametrize(
    ("changes", "n_toco", "kept"),
    [
        ({}, 0, None),
        ({(2, 0): 45}, 0, 1),
        ({(2, 0): 45}, 1, None),
        ({(3, 0): 45}, 1, 1),
        ({(3, 0): 45}, 2, None),
        ({(0, 0): 25}, 1, 0),
        ({(0, 0): 25}, 2, None),
        ({(3, 0): -1}, 9, 3),
    ],
)
def test_toco_fires_where_a_step_leaves_its_window_or_stops_gaining(changes, n_toco, kept):
    assert revised(changes, n_toco)[1] == kept


def test_while_the_path_stands_only_it_and_the_best_candidates_are_scored():
    model, _, scored = revised({(4, 1): 5, (4, 2): 9, (0, 1): 99})
    assert model == (0, 0, 0, 0, 1)
    assert scored == {(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (4, 1)}


def test_a_revision_keeps_the_ordered_steps_and_tries_k_more_candidates():
    changes = {(0, 1): 99, (3, 0): -1, (3, 2): 25, (3, 3): 26}
    assert [revised(changes, k=k)[0][:4] for k in range(3)] == [
        (0, 0, 0, item) for item in (1, 2, 3)
    ]


def test_candidates_are_ranked_again_only_in_a_revision():
    for fires, item in ((False, None), (True, 1)):
        search, shop = IncrementalSearch(0, 1, 9), Shopping(WORTH)
        search.revise(shop, EMPTY)
        shop.worth[4, 1], shop.worth[3, 0] = -0.5, 35 if fires else 20
        search.revise(shop, EMPTY)
        shop.worth[4, 1] = 1
        assert search.revise(shop, EMPTY) == ((0, 0, 0, 0, item), None)


@pytest.mark.parametrize(
    ("ours", "batch"), [("incremental-b", "b"), ("incremental-fg", "fg-naive")]
)
def test_it_scores_as_the_batch_climber_does_with_under_half_the_calls(ours, batch):
    table = table_of(random_network(12, 3, density=0.6), 4000)
    runs = [Bare(name, table) for name in (ours, batch)]
    scores = [bare.scorer.total(bare.run(100)[-1]) for bare in runs]
    assert scores[0] / scores[1] <= 1.005
    assert runs[0].scorer.calls < runs[1].scorer.calls / 2


def test_the_timeline_marks_each_revision():
    table = table_of(random_network(12, 3, density=0.6), 1500)
    marks = {}
    for n_toco in (0, 3):
        settings = Settings("incremental-fg", chunk=100, parameters={"nTOCO": n_toco})
        marks[n_toco] = [m for m in Study(table, settings).run().marks if m.kind == "revision"]
    assert len(marks[0]) > len(marks[3]) > 0
    assert all(mark.rows % 100 == 0 and "TOCO" in mark.text for mark in marks[0])
