"""Migrates a project file from format version 1 to version 2.

Version 1 kept the prompts, the evidence and the confidence in `memory.json`, as a dump of the
engine's objects. The names of classes and attributes here are that file's, and never change.
"""

from contextlib import suppress
from typing import Any

from bandoler_gui.knowledge import statements
from bandoler_gui.knowledge.language.printer import format_statement
from bandoler_gui.study.project.project_json import MISSHAPEN
from bandoler_gui.support.arrays import Arrays

Json = Any

# The classes that statements are made of. Their names and arguments are public, so they stay.
_KNOWLEDGE_CLASSES = {
    f".knowledge.statements:{name}": getattr(statements, name)
    for name in (
        *("Believe", "Condition", "Dial", "Exclude", "Expect", "Extent", "Forbid", "Group"),
        *("HiddenCause", "Ignore", "Intervention", "LimitParents", "Members", "ModelClass"),
        *("NoCauses", "NoEffects", "OnlyParents", "Order", "Prefer", "PriorNetwork", "PriorTable"),
        *("Relation", "Require", "Structure", "Tune", "Wildcard", "Without"),
    )
}
_LOST = (
    "The project's record of prompts and evidence could not be read, so its statements have been "
    "checked afresh."
)


def migrated(document: Json, memory: Json, arrays: Arrays) -> Json:
    """The version 2 document that holds what version 1's two documents did."""
    undo_history, feeds, learning = document["notebook"], document["supply"], document["learning"]
    spelled = list(undo_history["statements"])
    dialogue, window, report, round_ = None, None, None, 0
    with suppress(*MISSHAPEN):
        engine = _Memory(spelled).read(["keeper", memory["state"]])
        window, report = _window_and_report(engine["learning"])
        dialogue, round_ = _dialogue(engine["dialogue"]), engine["_round"]
    if not learning.get("has_waiting"):
        arrays["waiting/codes"] = arrays["learned/codes"][:, :0]
        arrays["waiting/parts"] = arrays["learned/parts"][:0]
    moment = ("rows", "log_loss", "score_per_row", "arcs", "gained", "lost")
    revisions = [page | {"knowledge": page["statements"]} for page in undo_history["pages"]]
    rows = {
        "log_growth": learning["turnover"],
        "kept": _block("learned", arrays),
        "batches": arrays["learned/batches"].tolist(),
        "window": window,
    }
    loop = {
        "undo_history": {"revisions": revisions, "position": undo_history["page"]},
        "statistics": learning | rows,
        "structure": {
            "dag": {"parents": learning["parents"]},
            "lasting_counts": "counts" if learning["has_counts"] else None,
            "report": report or {},
        },
        "waiting": _block("waiting", arrays),
        "dialogue": dialogue,
        "round": round_,
        "history": [dict(zip(moment, each, strict=False)) for each in document["history"]],
        "marks": [dict(zip(("rows", "kind", "text"), m, strict=True)) for m in document["marks"]],
    }
    notes = [*feeds["notes"], *([] if dialogue else [_LOST])]
    # Version 1 has no hashes, but the table's name is enough to warn of adding it again.
    feeds["earlier_files"] = [{"name": feeds["title"], "size": 0, "digest": ""}]
    return {
        "version": 2,
        "statements": spelled,
        "loop": document | loop,
        "feeds": feeds | {"rest": _block("rest", arrays), "notes": notes},
        "layout": document["layout"],
    }


def _block(folder: str, arrays: Arrays) -> Json:
    """Version 1 kept the arrays of a block in one folder, with a list of them."""
    names = {str(name).removeprefix(f"{folder}/"): str(name) for name in arrays[f"{folder}/parts"]}
    measured = [part for part in names if part.startswith("measurements/")]
    return {
        "codes": f"{folder}/codes",
        "missing": names.get("gaps"),
        "family_mask": names.get("uncounted"),
        "row_ids": names.get("places"),
        "measurements": {part.removeprefix("measurements/"): names[part] for part in measured},
    }


def _dialogue(old: Json) -> Json:
    return {
        "contradictions": list(map(_contradiction, old["_objections"])),
        "alerts": old["_alerts"],
        "questions": old["questions"],
        "raised": [prompt for _, prompt in old["raised"]],
        "statement_checks": old["_contradictions"]["_standings"],
        "posterior": old["survey"],
        "last_check": old["_checked"],
        "last_change": old["_regime"],
    }


def _contradiction(old: Json) -> Json:
    """Version 1 offered to withdraw the whole statement before the smallest change."""
    answers = [
        answer | {"explanation": "Withdraw what you said."}
        if answer["kind"] == "withdraw"
        else answer
        for answer in old["answers"]
    ]
    return old | {"answers": sorted(answers, key=lambda answer: answer["kind"] != "narrow")}


def _window_and_report(old: Json) -> tuple[Json, Json]:
    """The counted rows, and what the learner reports beside its network."""
    learner, window = old["_learner"]["_learner"], None
    if old["_window"] is not None:
        first, weight, absent, blocks = old["_window"]
        blocks = [
            {"codes": each["codes"], "family_mask": each["uncounted"], "weight": each["weight"]}
            for each in blocks
        ]
        window = {"first": first, "weight": weight, "absent": absent, "blocks": blocks}
    alive = [
        [(parents, node["posterior"]) for parents, node in lattice if node["alive"]]
        for lattice in (learner.get("_lattices", ()) if old["_found"] else ())
    ]
    order = learner.get("_ordering", {}).get("order", ())
    return window, {"order": order, "parent_sets": alive}


class _Memory:
    """A reader of `memory.json`. A statement becomes its number, and another object a dict."""

    def __init__(self, spelled: list[str]) -> None:
        self._spelled = spelled
        self._numbers = {line: number for number, line in enumerate(spelled)}
        self._seen: list[Json] = []

    def read(self, node: Json) -> Json:
        """The value that a node of the dump stands for. An array stays as its name."""
        match node:
            case ["float", text]:
                return float.fromhex(text)
            case ["array", name]:
                return name
            case ["again", number]:
                return self._seen[number]
            case ["enum", path, name]:
                return _KNOWLEDGE_CLASSES[path][name] if path in _KNOWLEDGE_CLASSES else name
            case ["keeper", parts]:
                return {name: self.read(part) for name, part in parts.items()}
            case ["value", path, parts]:
                self._seen.append(self._value(path, self.read(["keeper", parts])))
                return self._seen[-1]
            case ["dict", *items]:
                return tuple((self.read(key), self.read(value)) for key, value in items)
            case [kind, *items]:
                return (frozenset if kind == "frozenset" else tuple)(map(self.read, items))
        return node

    def _value(self, path: str, parts: Json) -> Json:
        value = _KNOWLEDGE_CLASSES.get(path, dict)(**parts)
        if not isinstance(value, statements.Statement):
            return value
        if (line := format_statement(value)) not in self._numbers:
            self._numbers[line] = len(self._spelled)
            self._spelled.append(line)
        return self._numbers[line]
