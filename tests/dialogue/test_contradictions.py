import numpy as np
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.dialogue.prompts import Status
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.study.commands import Keep, Undo, Withdraw
from bandoler_gui.study.examples import CLINIC
from tests.oracles import plain_table
from tests.worlds import clinic

TABLE = CLINIC.table()
LONG = clinic(60_000)


def statuses(snapshot):
    return [report.status for report in snapshot.statements]


def first_prompt(study):
    while not study.finished:
        if prompts := study.step():
            return prompts[0]
    return None


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("forbid Cough -- Bronchitis", Status.CONTRADICTED),
        ("require Breathless -> Heart_disease", Status.CONTRADICTED),
        ("forbid Heart_disease -> Breathless", Status.CONTRADICTED),
        ("tentative order Breathless < Heart_disease", Status.CONTRADICTED),
        ("order Breathless < Bronchitis, Heart_disease", Status.TENSION),
        ("fact forbid Cough -- Bronchitis", Status.TENSION),
        ("require Smoking -> Bronchitis", Status.SUPPORTED),
        ("require Age -- Exercise", Status.SUPPORTED),
        ("require Smoking -> Age", Status.UNDIRECTED),
        ("forbid Age -> Smoking", Status.UNDIRECTED),
        ("forbid Cough -- ECG", Status.SUPPORTED),
        ("believe 0.9 Breathless -> Heart_disease", Status.CONTRADICTED),
        ("believe 0.2 Cough -- Bronchitis", Status.OVERRULED),
        ("require Smoking ~> Cough", Status.SUPPORTED),
        ("forbid Smoking ~> Breathless", Status.CONTRADICTED),
        ("structure exactly Smoking -> Bronchitis, Cough", Status.CONTRADICTED),
        ("expect Smoking: yes 0.95 worth 200", Status.CONTRADICTED),
        ("ignore ECG", Status.UNTESTABLE),
    ],
)
def test_each_statement_gets_its_status(text, status):
    snapshot = Study(LONG, Settings(chunk=30_000), text).run()
    assert statuses(snapshot) == [status]
    assert len(snapshot.prompts) == (status is Status.CONTRADICTED)


@pytest.mark.parametrize(
    ("rows", "status"),
    [(100, Status.UNCHECKED), (1200, Status.LEANING), (40_000, Status.CONTRADICTED)],
)
def test_an_invented_arc_is_accused_only_on_enough_rows(rows, status):
    codes = np.random.default_rng(0).integers(0, 2, (2, rows))
    table = Table.from_codes(TABLE.schema.variables[1:3], codes)
    assert statuses(Study(table, knowledge="require Smoking -> Exercise").run()) == [status]


def test_the_true_network_is_never_accused():
    truth = Study(TABLE, knowledge="order Age < Smoking, Exercise").run().network
    study = Study(TABLE, knowledge="\n".join(f"require {a} -> {b}" for a, b in truth.arcs))
    study.run()
    assert len(study.knowledge) == 14
    assert study.raised == ()


def test_statements_that_say_the_same_share_one_prompt():
    text = "forbid Bronchitis -- Cough\nforbid Cough -- Bronchitis, ECG\nrequire Age -> Smoking"
    (prompt,) = Study(TABLE, knowledge=text).run().prompts
    assert prompt.statements == parse_knowledge(text)[:2]


def test_a_prompt_shows_its_evidence():
    study = Study(TABLE, knowledge="forbid Heart_disease -- ECG")
    (prompt,) = study.run().prompts
    names = TABLE.schema.names
    seen = plain_table(
        TABLE.block.codes, [3] + [2] * 11, names.index("ECG"), [names.index("Heart_disease")]
    )
    assert prompt.frequencies.counts == tuple(map(tuple, seen))
    assert "Heart_disease and ECG are not directly linked" in prompt.message
    assert "6,000 rows" in prompt.message
    assert "nats a row" in prompt.details
    assert ("Heart_disease", "ECG") in prompt.would_add
    assert prompt.row == study.raised[0].row < 1000


def test_the_example_meets_its_one_wrong_belief_early_and_only_once():
    study = Study(TABLE, knowledge=CLINIC.knowledge())
    prompt = first_prompt(study)
    assert prompt.statements == parse_knowledge("forbid Smoking -- Heart_disease")
    assert study.rows < 3500
    assert first_prompt(study) is None


def test_withdrawing_lets_the_link_in_and_undo_brings_the_prompt_back():
    study = Study(TABLE, knowledge=CLINIC.knowledge())
    prompt = first_prompt(study)
    assert study.apply(Withdraw(prompt.statements)) == []
    assert ("Smoking", "Heart_disease") in study.snapshot().network.arcs
    assert study.snapshot().prompts == ()
    assert [again.statements for again in study.apply(Undo())] == [prompt.statements]
    assert ("Smoking", "Heart_disease") not in study.snapshot().network.arcs


def test_a_kept_statement_holds_and_never_pauses_again():
    study = Study(TABLE, knowledge=CLINIC.knowledge())
    study.apply(Keep(first_prompt(study).statements))
    assert first_prompt(study) is None
    snapshot = study.snapshot()
    assert statuses(snapshot)[2] is Status.TENSION
    assert ("Smoking", "Heart_disease") not in snapshot.network.arcs


def test_a_weak_learner_does_not_blame_the_expert_for_its_own_errors():
    truth = "require Smoking -> Bronchitis\nrequire Heart_disease -> Breathless"
    assert statuses(Study(LONG, Settings("hc", chunk="all"), truth).run()) == [Status.SUPPORTED] * 2


def test_the_rows_said_to_be_needed_are_about_enough():
    def report(rows):
        codes = np.random.default_rng(1).integers(0, 2, (2, rows))
        table = Table.from_codes(TABLE.schema.variables[1:3], codes)
        return Study(table, knowledge="require Smoking -> Exercise").run().statements[0]

    early = report(100)
    assert f"{early.rows_needed:,}" in early.reason
    assert report(early.rows_needed // 5).status is not Status.CONTRADICTED
    late = report(2 * early.rows_needed)
    assert late.status is Status.CONTRADICTED
    assert late.evidence[0][1] > -1 >= late.evidence[-1][1]


def test_an_order_is_told_which_pair_is_at_fault_and_never_that_it_is_wrong():
    text = "tentative order Age < Breathless < Heart_disease"
    (prompt,) = Study(LONG, Settings(chunk="all"), text).run().prompts
    assert prompt.variables == ("Heart_disease", "Breathless")
    assert "does not make you wrong" in prompt.message
