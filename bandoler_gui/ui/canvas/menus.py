"""The menus for an arc, a variable and a pair; each entry is one command."""

from PySide6.QtWidgets import QMenu

from bandoler_gui.knowledge.scope import terms_in
from bandoler_gui.knowledge.statements import Forbid, Ignore, Knowledge, Relation, Require, meaning
from bandoler_gui.knowledge.wording import describe
from bandoler_gui.study.commands import Edit
from bandoler_gui.ui.canvas.strokes import Stroke
from bandoler_gui.ui.edits import about_pair, restate
from bandoler_gui.ui.remote_study import RemoteStudy
from bandoler_gui.ui.text import caption

_MAX_WITHDRAWALS = 8


def add_arc_entries(menu: QMenu, study: RemoteStudy, stroke: Stroke) -> None:
    first, second = stroke.source, stroke.target
    if not stroke.in_network:
        add_pair_entries(menu, study, first, second)
        return
    _offer(menu, study, "Confirm", Require(first, second))
    _offer(menu, study, "Reverse", Require(second, first))
    _offer(menu, study, "Link, either way", Require(first, second, Relation.LINK))
    menu.addSeparator()
    _offer(menu, study, "Forbid this direction", Forbid(first, second))
    _offer(menu, study, "Forbid the link", Forbid(first, second, Relation.LINK))
    _offer_withdrawals(menu, study, about_pair(study.knowledge, first, second))


def add_pair_entries(menu: QMenu, study: RemoteStudy, first: str, second: str) -> None:
    for verb, kind in (("Require", Require), ("Forbid", Forbid)):
        _offer(menu, study, verb, kind(first, second))
        _offer(menu, study, verb, kind(second, first))
        _offer(menu, study, f"{verb} a link", kind(first, second, Relation.LINK))
        menu.addSeparator()
    _offer_withdrawals(menu, study, about_pair(study.knowledge, first, second))


def add_variable_entries(menu: QMenu, study: RemoteStudy, name: str) -> None:
    _entry(menu, study, f"Ignore {name}", Edit(add=(Ignore((name,)),)))
    hint = menu.addAction("To relate two variables, click one, then right-click the other")
    hint.setEnabled(False)
    _offer_withdrawals(
        menu, study, tuple(each for each in study.knowledge if name in terms_in(each))
    )


def _offer(menu: QMenu, study: RemoteStudy, verb: str, statement: Require | Forbid) -> None:
    if meaning(statement) not in map(meaning, study.knowledge):
        _entry(menu, study, f"{verb}: {describe(statement)}", restate(study.knowledge, statement))


def _offer_withdrawals(menu: QMenu, study: RemoteStudy, statements: Knowledge) -> None:
    menu.addSeparator()
    for statement in statements[:_MAX_WITHDRAWALS]:
        _entry(menu, study, f"Withdraw: {describe(statement)}", Edit(remove=(statement,)))


def _entry(menu: QMenu, study: RemoteStudy, text: str, edit: Edit) -> None:
    brief = text if len(text) <= 110 else f"{text[:109]}…"
    menu.addAction(caption(brief)).triggered.connect(lambda: study.send(edit))
