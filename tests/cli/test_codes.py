"""Numbers that may be mere labels are pointed out, and can be made plain states."""

import json

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def table(tmp_path):
    random = np.random.default_rng(1)
    ward, site = random.integers(1, 4, 300), random.integers(1, 15, 300)
    columns = {
        "ward": ward,
        "site": site,
        "stay": (3 * ward + random.normal(size=300)).round(1),
        "age": random.integers(20, 60, 300),
        "pain": random.choice(["low", "medium", "high"], 300),
    }
    pd.DataFrame(columns).to_csv(tmp_path / "t.csv", index=False)
    return tmp_path / "t.csv"


def test_a_note_names_the_numbers_that_may_be_labels(bandoler, table):
    _, out, err = bandoler("columns", table)
    assert 'The numbers in "ward" and "site" are taken to run from low to high' in err
    assert "ordered states: 1, 2, 3" in out
    _, _, err = bandoler("columns", table, "--scale", "ward=1,2,3", "--role", "site=bins")
    assert "low to high" not in err


def test_unordered_numbers_are_states_without_a_sign(bandoler, table):
    def learned(*flags):
        return json.loads(bandoler("learn", table, "--json", *flags)[1])

    assert [each["sign"] for each in learned()["relations"]] == [1]
    found = learned("--unordered", "ward", "--unordered", "site")
    assert [each["sign"] for each in found["relations"]] == [0]
    assert len(found["variables"]["site"]) == 14
    assert not any("low to high" in note for note in found["notes"])
