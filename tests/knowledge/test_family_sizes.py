"""A required family that is too large for a table is accepted just when it can be a regression."""

import pickle

import numpy as np
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.counts.store import Counts
from bandoler_gui.data.encoded.schema import Column, Schema
from bandoler_gui.knowledge.checks.consistency import ClashError, check_knowledge
from bandoler_gui.knowledge.compile.compiler import compile_knowledge
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.knowledge.language.printer import brief
from bandoler_gui.learners.base.learner import LearnerLimitError
from bandoler_gui.network.regression.normal_scores import NormalScores
from bandoler_gui.network.variable import Variable
from bandoler_gui.scores.catalogue import make_scorer
from bandoler_gui.scores.scorer import Demand
from bandoler_gui.study.commands import SetLearner
from benchmarks.worlds import world

FRAME = world("linear", 150, 100, variables=14).frame
DOZEN = f"require {', '.join(f'x{i}' for i in range(1, 13))} -> x0"


def column(name, states, kind="plain"):
    variable = Variable(name, tuple(f"s{state}" for state in range(states)))
    steps = tuple(map(float, range(states)))
    scale = None if kind == "plain" else NormalScores(steps, steps)
    return Column(variable, steps[1:] if kind == "number" else None, scale=scale)


def test_the_check_agrees_with_the_scorer():
    random, verdicts = np.random.default_rng(0), []
    for _ in range(120):
        size = int(random.integers(4, 16))
        sizes = random.choice([2, 4, 7, 30, 70], size, p=[0.3, 0.4, 0.15, 0.12, 0.03]).tolist()
        kinds = random.choice(["plain", "scale", "number"], size, p=[0.5, 0.25, 0.25])
        schema = Schema(tuple(map(column, [f"v{i}" for i in range(size)], sizes, kinds)))
        knowledge = parse_knowledge("require * -> v0" + "\nform v0 table" * (random.random() < 0.2))
        scorer = make_scorer("adaptive", Counts(sizes, terms=schema.terms), 0, lambda: None)
        scorer.set_biases(compile_knowledge(knowledge, schema))
        try:
            check_knowledge(knowledge, schema)
            verdicts.append(True)
        except ClashError:
            verdicts.append(False)
        assert verdicts[-1] == scorer.admits([(0, tuple(range(1, size)))], Demand.REQUIRED)
    assert 20 < sum(verdicts) < 100


@pytest.mark.parametrize(
    ("sizes", "more", "words"),
    [
        ([4] * 12, "\nform v0 table", "if its form were not fixed, it could be a regression"),
        ([4] * 9 + [70], "", "v9 has 70 states, and a regression takes 60 .leave it out"),
        ([30] * 5, "", "3,364 coefficients, and the limit is 600 .require fewer parents"),
    ],
)
def test_a_refusal_names_the_cause_and_the_way_out(sizes, more, words):
    schema = Schema(tuple(column(f"v{i}", states) for i, states in enumerate(sizes)))
    knowledge = parse_knowledge(f"require * -> v0{more}")
    with pytest.raises(ClashError, match=f"the table of v0 would need .*{words}") as refusal:
        check_knowledge((*knowledge, *parse_knowledge("forbid v1 -> v2")), schema)
    assert refusal.value.statements == knowledge


@pytest.mark.parametrize(
    ("settings", "cause", "way_out"),
    [
        (Settings(score="bic"), "score bic", "the score adaptive"),
        (Settings("kutato"), "learner kutato", "the learner lattice or hc"),
        (Settings("k2", "bic"), "learner k2", "the learner lattice or hc with the score adaptive"),
    ],
)
def test_tables_alone_cannot_hold_a_dozen_numeric_parents(settings, cause, way_out):
    with pytest.raises(LearnerLimitError) as refusal:
        Study(FRAME, settings, f"forbid x1 -> x2\n{DOZEN} from 100")
    text = str(refusal.value)
    assert text.startswith("This statement cannot hold, because from row 100 the table")
    assert f"(the {cause} keeps every family as a table, but {way_out} can fit" in text
    # The release raised a clash, and the window offers to drop a clash's statements.
    crossed = pickle.loads(pickle.dumps(refusal.value))
    assert isinstance(crossed, ClashError)
    assert list(map(brief, crossed.statements)) == [f"{DOZEN} from 100"]


def test_a_dozen_numeric_parents_are_accepted_and_then_bar_a_papers_learner():
    study = Study(FRAME, Settings("hc"), DOZEN)
    with pytest.raises(LearnerLimitError, match="the learner buntine keeps every family"):
        study.apply(SetLearner("buntine"))
    assert study.settings.learner == "hc"
