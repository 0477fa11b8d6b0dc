"""What a first look at the data suggests, for the expert to adopt or dismiss."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from bandoler_gui.dialogue.prompts import Suggestion
from bandoler_gui.engine.messages import Open, Suggest
from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.knowledge.statements import Order, Statement, meaning
from bandoler_gui.learners.base.descriptions import DESCRIPTIONS
from bandoler_gui.study.commands import Edit
from bandoler_gui.ui.state.remote_study import RemoteStudy, Reply
from bandoler_gui.ui.widgets.controls import button, label
from bandoler_gui.ui.widgets.layouts import column, scroll_area
from bandoler_gui.ui.widgets.offers import Offer, Offers

# The look compares every pair of variables, so in a wider table it waits to be asked for.
_MOST_UNASKED = 100
_HEIGHT = 230


class Suggestions(QWidget):
    """A folding list of the statements that the data suggest."""

    def __init__(self, study: RemoteStudy) -> None:
        super().__init__()
        self._study = study
        # None until the data have been looked at.
        self._found: tuple[Suggestion, ...] | None = None
        self._dismissed: set[Statement] = set()
        self._shown: list[Suggestion] = []
        self._looking = self._wanted = False
        self.link = button("", self._toggle, "link")
        self.offers = Offers(stacked=True)
        self._nothing = label("The data suggest nothing more.", "muted")
        self._area = scroll_area(column(self.offers, None))
        self._area.setFixedHeight(_HEIGHT)
        self.setLayout(column(self.link, self._nothing, self._area, spacing=4))
        study.replaced.connect(self._start)
        study.opened.connect(self._look_unasked)
        study.changed.connect(self._follow)

    def look(self) -> None:
        self._dismissed.clear()
        self._wanted = True
        self._ask()

    def renew(self) -> None:
        """Look again, if what was found may speak of variables by their old names."""
        if self._found and self._study.has_rows:
            self._found = None
            self._ask()

    def _start(self) -> None:
        self._found, self._looking, self._wanted = None, False, False
        if not self._study.continues:
            self._dismissed.clear()

    def _look_unasked(self, request: Open) -> None:
        """Look at a new table, unless it is an example (which plays at once) or has no rows yet."""
        snapshot = self._study.snapshot
        is_new_table = snapshot and request.paths and snapshot.total_rows and not snapshot.rows
        if snapshot and is_new_table and len(snapshot.schema.names) <= _MOST_UNASKED:
            self._ask()

    def _ask(self) -> None:
        self._looking = True
        self._study.ask(Suggest(), Reply(refused=lambda _: self._take(None), answered=self._take))
        self._follow()

    def _take(self, found: tuple[Suggestion, ...] | None) -> None:
        self._found, self._looking = found, False
        self._area.setVisible(True)
        self._follow()

    def _toggle(self) -> None:
        if self._shown:
            self._area.setVisible(self._area.isHidden())
        else:
            self.look()

    def _dismiss(self, statement: Statement) -> None:
        self._dismissed.add(statement)
        self._follow()

    def _follow(self) -> None:
        said = set(map(meaning, self._study.knowledge))
        offered = filter(self._is_offered, self._found or ())
        waiting = [each for each in offered if meaning(each.statement) not in said]
        if waiting != self._shown:
            self._area.setVisible(not (self._shown and self._area.isHidden()))
            self._shown = waiting
            self.offers.show_offers([self._offer(each) for each in waiting])
        if not waiting:
            self._area.hide()
        idle = "Looking at the data…" if self._looking else "Look for suggestions"
        self.link.setText(f"Suggestions from the data ({len(waiting)})" if waiting else idle)
        self.link.setEnabled(not self._looking)
        self._nothing.setVisible(self._wanted and not (waiting or self._looking))
        self.setVisible(self._study.has_rows)

    def _is_offered(self, suggestion: Suggestion) -> bool:
        """Whether to list it. A suggested order is often absurd, so it must be wanted or needed."""
        snapshot = self._study.snapshot
        needs_order = snapshot is not None and DESCRIPTIONS[snapshot.settings.learner].needs_order
        is_of_use = self._wanted or needs_order or not isinstance(suggestion.statement, Order)
        return is_of_use and suggestion.statement not in self._dismissed

    def _offer(self, suggestion: Suggestion) -> Offer:
        statement = suggestion.statement
        buttons: dict[str, Callable[[], object]] = {
            "Adopt": partial(self._study.send, Edit(add=(statement,))),
            "Dismiss": partial(self._dismiss, statement),
        }
        return Offer(f"{suggestion.message}\n\n“{describe(statement)}”", buttons)
