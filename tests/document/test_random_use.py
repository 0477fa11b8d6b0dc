"""Seeded random use of the edits. Saving changes nothing, and undo gives back what was opened."""

import numpy as np
import pyarrow as pa
import pytest

from bandoler_gui import BandolerError, Settings, Study
from bandoler_gui.knowledge import statements as said
from bandoler_gui.network import edits as e
from bandoler_gui.network.annotations import Annotation
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.network.noisy_max import NoisyMax
from bandoler_gui.study.commands import Edit, Edits, Redo, SetWorth, Undo
from tests.document.likeness import differences, picture, seen
from tests.obedience import obeys
from tests.worlds import mixed_frame, random_network, random_statement


def rows_of(model, random):
    """Rows of the model with gaps, and perhaps without its first variable."""
    codes = sample(model, 60, random)
    columns = {
        variable.name: pa.array(np.array(variable.states)[own], mask=random.random(60) < 0.1)
        for variable, own in zip(model.variables, codes, strict=True)
    }
    return pa.table(dict(list(columns.items())[random.integers(2) :]))


def random_command(snapshot, random):
    def pick(options):
        return options[random.integers(len(options))]

    model, names, new = snapshot.model, snapshot.schema.names, f"n{random.integers(12)}"
    name = pick(names)
    states = snapshot.schema.column(name).variable.states
    place = random.integers(len(states))
    commands = [
        *(Undo(), Redo(), e.RenameVariable(name, new), e.RenameState(name, pick(states), new)),
        e.MergeStates(name, states[place : place + 2], new),
        e.MoveCuts(name, sorted(random.choice([0.5, 1, 2, 45, 55, 75], 2, replace=False))),
        Edit((said.Exclude((said.Condition(name, "=", (pick(states),)),), share=0.5),)),
        Edit((said.Expect(name, ((pick(states), 0.3),), 20),)),
        *(Edit((random_statement(names, random),)) for _ in range(len(names) > 3)),
    ]
    if model is not None:
        child = model.index(name)
        lines = random.dirichlet([0.3] * len(states), model.tables[child].shape[:-1]).round(1)
        lines[..., 0] += lines.sum(axis=-1) == 0
        parents = {
            p: [0.7] + [0] * (len(model.variable(p).states) - 1) for p in model.parent_names(child)
        }
        arc = pick([*model.arcs, (name, name)])
        commands += [
            *(e.AddVariable(new), e.AddState(name, new), e.DeleteState(name, pick(states))),
            *(e.AddArc(pick(names), name), e.DeleteArc(*arc), e.ReverseArc(*arc)),
            e.SetTable(name, lines / lines.sum(axis=-1, keepdims=True)),
            e.SetNoisyMax(name, NoisyMax.noisy_or(parents, 0.1)),
            e.Annotate(name, Annotation(label=new)),
            SetWorth(pick([None, 5, 500]), pick([None, name])),
            *[e.DeleteVariable(name)] * (len(names) > 3),
        ]
    return pick(commands)


def act(study, seed, world):
    """One random act, and the words of its refusal."""
    random, snapshot = np.random.default_rng(seed), study.snapshot()
    lot, command = random.random(), random_command(snapshot, random)
    prompts = (*snapshot.disagreements, *snapshot.prompts)
    try:
        if lot < 0.08 and snapshot.model:
            study.attach(rows_of(snapshot.model, random))
        elif lot < 0.12:
            study.add_rows(rows_of(world, random) if world else mixed_frame(40, random))
        elif lot < 0.3:
            study.step()
        elif lot < 0.4 and prompts:
            study.answer(prompts[0], random.choice([answer.kind for answer in prompts[0].answers]))
        else:
            study.apply(command)
    except BandolerError as error:
        assert seen(study) == seen_before(snapshot)
        if blocking := getattr(error, "statements", ()):
            with_withdrawal = Edits((Edit(remove=blocking), command))
            try:
                study.apply(with_withdrawal)
            except BandolerError as again:
                return str(again)
        return str(error)
    return None


def seen_before(snapshot):
    return {name: picture(value) for name, value in vars(snapshot).items()}


def use(study, seed, acts, path, world=None):
    for turn in range(acts):
        study.save(path)
        twin = Study.open(path)
        assert seen(twin)["model"] == seen(study)["model"]
        assert not differences(seen(twin), seen(study))
        assert act(twin, (seed, turn), world) == act(study, (seed, turn), world)
        assert not differences(seen(twin), seen(study))
        snapshot = study.snapshot()
        assert obeys(snapshot.network.arcs, snapshot.knowledge, snapshot.schema.names)
        assert all(np.allclose(table.sum(axis=-1), 1) for table in snapshot.network.tables)
        if not (snapshot.has_table or snapshot.knowledge):
            assert picture(snapshot.network) == picture(snapshot.model)
    while study.snapshot().undo:
        study.apply(Undo())
    return study.snapshot()


@pytest.mark.parametrize("seed", range(3))
def test_undoing_everything_gives_back_the_opened_model(seed, tmp_path):
    model = random_network(6, seed, density=0.6)
    study = Study.from_model(model, Settings(chunk=30))
    end = use(study, seed, 40, tmp_path / "model.bandoler", model)
    assert picture(end.network) == picture(end.model) == picture(model)
    assert (end.knowledge, end.worths, end.has_table) == ((), {}, False)


@pytest.mark.parametrize("seed", [1, 2])
def test_undoing_everything_gives_back_the_table_as_it_was_read(seed, tmp_path):
    study = Study(rows := mixed_frame(120, seed), Settings(chunk=40, dialogue=bool(seed % 2)))
    end = use(study, seed, 20, tmp_path / "table.bandoler")
    fresh = Study(rows).table()
    assert (end.schema, end.recoding, end.settings.importing) == (fresh.schema, (), fresh.options)
    assert np.array_equal(study.table().block.codes[:, :120], fresh.block.codes)
