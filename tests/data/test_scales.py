"""Which columns get normal scores, and how those fare in streams and in saved choices."""

import json
from pathlib import Path

import numpy as np
import pytest

from bandoler_gui import Study
from bandoler_gui.data.encoded.schema_json import schema_from_json, schema_to_json
from bandoler_gui.data.feeds import stream
from bandoler_gui.data.opening import open_feed
from bandoler_gui.data.options import (
    ColumnOptions,
    ImportOptions,
    options_from_json,
    options_to_json,
)
from bandoler_gui.data.readers.resolved_options import with_schema
from tests.data.decoded import csv_of, said

STAGES = ("seed", "sprout", "plant", "fruit")
SCALE = ImportOptions(columns={"stage": ColumnOptions(order=STAGES, ordered=True)})


def streamed(files, monkeypatch, first_rows, **columns):
    monkeypatch.setattr(stream, "PREFIX_ROWS", first_rows)
    feed = open_feed(
        files(csv_of(**columns)), shuffle_seed=None, row_budget_bytes=1 << 20, stream=True
    )
    while not feed.exhausted:
        feed.take(100)
    return feed


def test_words_become_a_scale_only_when_they_are_said_to_be_ordered(read):
    text = csv_of(stage=STAGES * 5, rating=[1, 2, 3, 4, 5] * 4)
    guessed = read(text).schema
    assert [terms.is_scale for terms in guessed.terms] == [False, True]
    assert (
        read(text, columns=with_schema(ImportOptions(), guessed).columns).schema.terms
        == guessed.terms
    )
    columns = {**SCALE.columns, "rating": ColumnOptions(ordered=False)}
    chosen = read(text, columns=columns).schema
    assert [terms.is_scale for terms in chosen.terms] == [True, False]
    assert chosen.variables[0].states == STAGES


def test_only_options_that_use_ordered_need_version_2():
    saved = json.loads((Path(__file__).parent / "fixtures" / "import-options-2.json").read_text())
    assert options_to_json(SCALE) == saved
    assert options_from_json(saved) == SCALE
    assert options_to_json(ImportOptions(gaps="fill"))["version"] == 1


@pytest.mark.parametrize(
    ("scale", "shift"), [(1.0, 0.0), (1.7e308, 0.0), (1e-300, 0.0), (1e-9, 1.0), (1e7, 1.7e12)]
)
def test_extreme_numbers_keep_their_scores_through_a_save_and_can_be_imputed(read, scale, shift):
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, 300)
    texts = ["" if row % 5 == 0 else repr(float(n)) for row, n in enumerate(x * scale + shift)]
    table = read(csv_of(x=texts, y=x + random.normal(size=300) / 4))
    saved = schema_from_json(json.loads(json.dumps(schema_to_json(table.schema), allow_nan=False)))
    assert [c.scale for c in saved.columns] == [c.scale for c in table.schema.columns]
    scores = saved.columns[0].scale.of(x * scale + shift)
    assert np.corrcoef(scores, x)[0, 1] > 0.95
    assert len(Study(table).run().arcs) == 1


def test_a_scale_that_grows_at_its_end_keeps_its_order(files, monkeypatch):
    feed = streamed(files, monkeypatch, 12, up=[1, 2, 3] * 4 + [4, 5], down=[2, 3, 4] * 4 + [1, 1])
    up, down = feed.schema.terms
    assert up.is_scale
    assert (np.diff(up.of(up.state_values)[0]) > 0).all()
    assert not down.is_scale
    assert said(feed, '"down" is no longer taken as an ordered scale, since "1" came late')


@pytest.mark.parametrize("first_rows", [4, 500])
def test_numbers_that_outgrow_a_streams_first_rows_get_a_note(files, monkeypatch, first_rows):
    steady = np.random.default_rng(0).normal(size=2000)
    feed = streamed(files, monkeypatch, first_rows, steady=steady, rising=np.sort(steady))
    assert said(feed, 'Many numbers of "rising" lie outside')
    assert bool(said(feed, 'Many numbers of "steady" lie outside')) == (first_rows == 4)
