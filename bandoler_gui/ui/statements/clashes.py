"""A clash in plain words, with a way out of it for each statement."""

from dataclasses import replace
from functools import partial

from bandoler_gui.knowledge.following import CannotFollowError
from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.knowledge.statements import Statement
from bandoler_gui.study.commands import Edit, Edits
from bandoler_gui.study.statement_status import starting_now
from bandoler_gui.ui.state.remote_study import Clash, RemoteStudy
from bandoler_gui.ui.widgets.offers import Offer


def clash_text(clash: Clash) -> str:
    """The message that says why statements cannot hold together."""
    if not isinstance(clash.edit, Edit):
        return f"{clash.error.reason[:1].upper()}{clash.error.reason[1:]}. Nothing has changed."
    one = len(clash.error.statements) == 1
    opening = "This statement cannot hold" if one else "These statements clash"
    return f"{opening}, because {clash.error.reason}. Nothing has changed."


def clash_offers(clash: Clash, study: RemoteStudy) -> list[Offer]:
    """The ways out of a clash: each repeats the edit without one statement, as one undo step."""
    if not isinstance(edit := clash.edit, Edit):
        return _withdrawal_offers(clash, study)
    # The study starts a belief's fading only in an edit that removes nothing.
    rows = study.snapshot.rows if study.snapshot else 0
    added = edit.add if edit.remove else starting_now(edit.add, rows)
    go_on = "go on" if edit.remove or not edit.add else "add the new"

    def offer(statement: Statement) -> Offer:
        def instead(text: str, way_out: Edit) -> dict[str, partial[int]]:
            return {text: partial(study.ask, way_out, clash.reply)}

        if statement in study.knowledge and statement not in added:
            dropping = Edit(added, (*edit.remove, statement))
            return Offer(f"Earlier: {describe(statement)}", instead(f"Drop it, {go_on}", dropping))
        rest = tuple(each for each in added if each != statement)
        can_spare = 0 < len(rest) < len(edit.add)
        sparing = instead("Leave it out, add the rest", replace(edit, add=rest))
        return Offer(f"New: {describe(statement)}", sparing if can_spare else {})

    return [offer(statement) for statement in clash.error.statements]


def _withdrawal_offers(clash: Clash, study: RemoteStudy) -> list[Offer]:
    """For an edit of a variable or an arc: each statement in its way, and one way round them."""
    statements = clash.error.statements
    # Statements that cannot follow must all go, but of those that clash, any one will do.
    together = isinstance(clash.error, CannotFollowError) and len(statements) > 1
    offers = []
    for statement in statements:
        way_out = Edits((Edit(remove=statements if together else (statement,)), clash.edit))
        text = "Withdraw them all, and go on" if together else "Withdraw it, and go on"
        is_offered = not together or statement is statements[-1]
        actions = {text: partial(study.ask, way_out, clash.reply)} if is_offered else {}
        offers.append(Offer(describe(statement), actions))
    return offers
