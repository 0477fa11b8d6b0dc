import pytest

from bandoler_gui import Study, read_network
from bandoler_gui.study.inquiries.saving import DrawSample
from bandoler_gui.support.resources import resource_path

KNOWLEDGE = """
order Age < Smoking, Dusty_job, Exercise, Weight, Blood_pressure < Bronchitis, Heart_disease
require Smoking -> Bronchitis
"""


@pytest.fixture(scope="session")
def truth():
    return read_network(resource_path("examples", "clinic.bif"))


@pytest.fixture(scope="session")
def clinic_file(truth, tmp_path_factory):
    return DrawSample(4000, tmp_path_factory.mktemp("clinic") / "clinic.csv").from_network(truth)


@pytest.fixture(scope="session")
def clinic(clinic_file):
    """Shared, so only to be asked."""
    study = Study(clinic_file, knowledge=KNOWLEDGE)
    study.run()
    return study
