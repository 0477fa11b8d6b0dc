"""What the selected statement does to each of the five biases."""

from functools import partial

from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.knowledge.checks.effects import BiasEffect, effects_of
from bandoler_gui.knowledge.statements import Group, Knowledge, Statement
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import listed
from bandoler_gui.ui.widgets.background import Background
from bandoler_gui.ui.widgets.controls import label
from bandoler_gui.ui.widgets.layouts import Panel, column

_MEANINGS = {
    "Data filter": "the rows and columns used",
    "Model space": "the networks allowed",
    "Operators": "the steps of the search",
    "Score": "which network is best",
    "Search": "where and how hard to look",
}


class EffectsView(Panel):
    """A view of a statement's effect on each bias of the learner, worked out in the background."""

    def __init__(self) -> None:
        super().__init__()
        self._asked: tuple[Statement, Knowledge, Schema] | None = None
        self._background = Background(self)
        self.parts = {bias: (label(look="heading"), label()) for bias in _MEANINGS}
        self.rest = label(look="muted")
        labels = (each for pair in self.parts.values() for each in pair)
        self.setLayout(column(*labels, self.rest, None, spacing=3))

    def show_statement(self, statement: Statement, knowledge: Knowledge, schema: Schema) -> None:
        groups = tuple(each for each in knowledge if isinstance(each, Group))
        if (asked := (statement, groups, schema)) != self._asked:
            self._asked = asked
            self._show((), "")
            self._background.run(partial(effects_of, *asked), self._found, self._refused)

    def _found(self, effects: tuple[BiasEffect, ...]) -> None:
        same = listed([each.bias.lower() for each in effects if not each.sentences], "or")
        self._show(effects, same and f"No effect on {same}.")

    def _refused(self, error: BandolerError) -> None:
        self._show((), f"It could not be switched on: it {error}")

    def _show(self, effects: tuple[BiasEffect, ...], rest: str) -> None:
        sentences = {effect.bias: " ".join(effect.sentences) for effect in effects}
        for bias, (heading, text) in self.parts.items():
            heading.setText(f"{bias}: {_MEANINGS[bias]}")
            text.setText(sentences.get(bias, ""))
            for each in (heading, text):
                each.setVisible(bool(text.text()))
        self.rest.setText(rest)
