"""The window says so when a reopened stream leaves rows unlearned."""

import pytest

from bandoler_gui import Settings, Study


@pytest.mark.parametrize(
    ("is_finished", "told"), [(False, "is gone or has changed"), (True, "has grown")]
)
def test_a_changed_stream_is_told_on_opening(user, table, tmp_path, is_finished, told):
    with Study(table, Settings(memory=8)) as study:
        if is_finished:
            study.finish()
        study.save(project := tmp_path / "garden.bandoler")
    text = table.read_text()
    table.write_text(f"{text}no,no,no,no,no\n" if is_finished else text.replace("yes", "YES"))
    user.drop(project)
    user.wait(lambda: user.snapshot)
    assert f"garden.csv {told}" in user.notice
