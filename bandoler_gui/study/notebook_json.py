"""The notebook as JSON's values, with statements in the knowledge language."""

from dataclasses import asdict
from typing import Any

from bandoler_gui.dialogue.verdict import Settled
from bandoler_gui.knowledge.language import parse_knowledge
from bandoler_gui.knowledge.spelling import format_statement
from bandoler_gui.network.estimation import Prior
from bandoler_gui.study.notebook import Notebook, Page


def notebook_to_json(notebook: Notebook) -> dict[str, Any]:
    """Each statement is spelled once, and the pages of the undo history refer to it by number."""
    distinct = dict.fromkeys(statement for page in notebook.pages for statement in page.knowledge)
    numbers = {statement: number for number, statement in enumerate(distinct)}
    pages = [
        {
            "statements": [numbers[statement] for statement in page.knowledge],
            "prior": asdict(page.prior),
            "change": page.change,
            "settled": [asdict(each) for each in page.settled],
        }
        for page in notebook.pages
    ]
    return {
        "statements": list(map(format_statement, numbers)),
        "pages": pages,
        "page": notebook.place,
    }


def notebook_from_json(plain: dict[str, Any]) -> Notebook:
    statements = [parse_knowledge(line)[0] for line in plain["statements"]]
    pages = [
        Page(
            tuple(statements[number] for number in page["statements"]),
            Prior(**page["prior"]),
            str(page["change"]),
            tuple(
                Settled(tuple(map(str, each["topic"])), float(each["nats"]))
                for each in page.get("settled", ())
            ),
        )
        for page in plain["pages"]
    ]
    return Notebook(pages, range(len(pages))[plain["page"]])
