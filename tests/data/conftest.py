"""Reads tables that a test gives as text or bytes."""

import pytest

from bandoler_gui.data.options import ImportOptions
from bandoler_gui.data.reading import read_table


@pytest.fixture
def files(tmp_path):
    def files(*contents):
        paths = [tmp_path / f"t{place}.csv" for place in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return paths

    return files


@pytest.fixture
def read(files):
    return lambda *contents, **options: read_table(files(*contents), ImportOptions(**options))
