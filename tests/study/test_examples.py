"""Each example shows what its summary promises."""

import pytest

from bandoler_gui import Study, read_network
from bandoler_gui.study.commands import Settle
from bandoler_gui.study.examples import BOTTLING, DIABETES, RIVER
from bandoler_gui.support.resources import resource_path


def assert_nearly(study, file):
    truth, learned = read_network(resource_path("examples", file)), study.snapshot().network
    assert learned.variables == truth.variables
    assert len(set(map(frozenset, learned.arcs)) ^ set(map(frozenset, truth.arcs))) <= 1


def test_the_river_leads_to_its_network_and_no_prompt(tmp_path):
    (path, settings), knowledge = RIVER.written_to(tmp_path), RIVER.knowledge()
    with Study(path, settings, knowledge) as study:
        assert not study.run().prompts
        assert_nearly(study, "river.bif")


def test_the_diabetes_clinic_leads_to_its_arcs_signs_and_forms(tmp_path):
    truth = (
        "Exercise -1 BMI, Sleep 0 HbA1c, BMI 1 HbA1c, Age 1 Systolic, BMI 1 Systolic, "
        "BMI 1 Triglycerides, Sex -1 HDL, Triglycerides -1 HDL, Age -1 eGFR, Systolic -1 eGFR, "
        "HbA1c 1 Retinopathy, Systolic 1 Retinopathy"
    )
    with Study(*DIABETES.written_to(tmp_path), DIABETES.knowledge()) as study:
        snapshot = study.run()
    arcs = {f"{a.parent.split()[0]} {a.sign} {a.child.split()[0]}" for a in snapshot.arcs}
    assert (arcs, snapshot.prompts) == (set(truth.split(", ")), ())
    network = snapshot.network
    forms = {network.names[child].split()[0]: it.form for child, it in network.regressions.items()}
    assert (forms["HbA1c"], forms["Retinopathy"]) == ("curved", "logistic")
    assert snapshot.schema.column("Exercise").terms.is_scale


def test_the_bottling_line_is_seen_to_change(tmp_path):
    (path, settings), knowledge = BOTTLING.written_to(tmp_path), BOTTLING.knowledge()
    with Study(path, settings, knowledge) as study:
        while not (prompts := study.step()):
            assert not study.finished
        assert (prompts[0].kind, prompts[0].row) == ("change", pytest.approx(5000, abs=100))
        assert_nearly(study, "bottling-before.bif")
        study.apply(Settle(prompts[0].answer("forget")))
        study.run()
        assert_nearly(study, "bottling-after.bif")
