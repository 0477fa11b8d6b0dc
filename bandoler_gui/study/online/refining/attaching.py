"""Opens the rows that are attached to a model."""

from bandoler_gui.data.encoded.block import missing_of
from bandoler_gui.data.encoded.recoding import Coding, Recoding
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.data.matching.matching import Matching
from bandoler_gui.network.network import Network
from bandoler_gui.study.online.feeds import FeedChain
from bandoler_gui.study.online.sources import Rows
from bandoler_gui.study.settings import Settings
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.workers import PollCancel


def attached_feeds(
    model: Network,
    rows: Rows,
    matching: Matching | None,
    settings: Settings,
    poll_cancel: PollCancel,
) -> tuple[FeedChain, Recoding]:
    """A chain of the rows in the model's states, and the codings of the observed variables."""
    if not model.variables:
        raise BandolerError("The model has no variables, so no column could be matched to one.")
    if (
        matching is None
        and isinstance(rows, Table)
        and {*rows.schema.variables} <= {*model.variables}
    ):
        if not len(rows.block):
            raise BandolerError(f"There are no rows in {rows.title}.")
        columns = zip(rows.schema.names, missing_of(rows.block), strict=True)
        names = [name for name, gaps in columns if not gaps.all()]
    else:
        # Imported late, since the parser takes a while to load.
        from bandoler_gui.data.matching.guessing import guess_matching

        matching = matching or guess_matching(model, rows, settings.importing)
        for match in matching.observed:
            if match.states != model.variable(match.variable).states:
                raise BandolerError(
                    f'The matching was made for other states of "{match.variable}". Make it again.'
                )
        names = [match.variable for match in matching.observed]
    feeds = FeedChain.open(rows, settings, poll_cancel, follow=False, matching=matching)
    return feeds, tuple(Coding(name, name) for name in sorted(names))
