"""D-separation: whether one variable can tell about another, with the open paths lit."""

from bandoler_gui.network.separation import Separation
from bandoler_gui.ui.queries.query_runner import Query, structure
from bandoler_gui.ui.queries.query_widgets import NameBox, PathHighlighter, SidePanel, form
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.statements.picker import Picker
from bandoler_gui.ui.widgets.controls import TextLabel, label
from bandoler_gui.ui.widgets.entry_list import Entry, EntryList
from bandoler_gui.ui.widgets.layouts import Stretch

_ADVICE = (
    "Choose two variables here, or Shift+click them on the network; any more that you select count "
    "as known. The paths that are open between the two light up (d-separation)."
)


class PathsPanel(SidePanel):
    """The panel that tests two variables for d-separation, given any others."""

    def __init__(self, study: RemoteStudy, focus: Focus) -> None:
        super().__init__(study, focus)
        self._highlighter = PathHighlighter(focus)
        self._names: tuple[str, ...] = ()
        self._selection: tuple[str, ...] = ()
        self._found: Separation | None = None
        self.first, self.second = NameBox("First variable"), NameBox("Second variable")
        self.given = Picker({})
        self.given.box.setAccessibleName("Variables that are known")
        self.advice, self.answer = label(_ADVICE, "muted"), TextLabel()
        self.paths = EntryList("Open paths", boxed=True)
        heading = label("Can one variable tell about another?", "heading")
        fields = form(("One", self.first), ("Other", self.second), ("Known", self.given))
        self.fill(heading, fields, self.advice, self.answer, Stretch(self.paths))
        for signal in (self.first.picked, self.second.picked, self.given.changed):
            signal.connect(self._ask)
        self.paths.itemSelectionChanged.connect(self._light)
        self.runner.failed.connect(lambda: self._show(None))
        self._study.replaced.connect(self._start)
        self._study.changed.connect(self._offer_names)
        focus.changed.connect(self._take_selection)

    def refresh(self) -> None:
        self._offer_names()
        self._take_selection()
        self._ask()

    def _start(self) -> None:
        for box in (self.first, self.second):
            box.choose(None)
        self.given.show_value(())

    def _offer_names(self) -> None:
        snapshot = self._study.snapshot
        if self.in_sight and snapshot and snapshot.network.names != self._names:
            self._names = names = snapshot.network.names
            for box in (self.first, self.second):
                box.offer_variables(snapshot)
            self.given.texts = {name: name for name in sorted(names, key=str.casefold)}
            self.given.show_value(tuple(name for name in self.given.chosen if name in names))

    def _take_selection(self) -> None:
        if self.in_sight and self._focus.names != self._selection:
            self._selection = self._focus.names
            if len(chosen := [name for name in self._selection if name in self._names]) > 1:
                self.first.choose(chosen[0])
                self.second.choose(chosen[1])
                self.given.show_value(tuple(chosen[2:]))

    def _ask(self) -> None:
        first, second, given = self.first.name, self.second.name, self.given.chosen
        self.advice.setVisible(first is None or second is None)
        if not self.in_sight or first is None or second is None:
            self.runner.stop()
            self._show(None)
            return
        query = Query(
            "Tracing the paths",
            self._show,
            locally=lambda snapshot, _: snapshot.separation(first, second, given),
            depends_on=structure,
        )
        self.runner.run(query)

    def _show(self, found: Separation | None) -> None:
        self._found = found
        paths = found.paths if found else ()
        hint = " Choose one to light it alone." * (len(paths) > 1)
        self.answer.say(found.sentence + hint if found else "")
        self.paths.show_entries([Entry(path.text, path.reason) for path in paths])
        self._light()

    def _light(self) -> None:
        paths = [path.variables for path in self._found.paths] if self._found else []
        line = self.paths.chosen
        self._highlighter.light(paths if line is None else paths[line : line + 1])
