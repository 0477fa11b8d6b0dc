"""Carries annotations through a format: in its own fields, or else in records that we read back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bandoler_gui.formats.common.details import languages
from bandoler_gui.formats.common.identifiers import NameRules, Originals, one_line
from bandoler_gui.network.annotations import COLOUR, Annotation
from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.phrases import listed

# What a note calls each field of an annotation.
_FIELDS = {
    "label": "labels",
    "comment": "comments",
    "colour": "colours",
    "submodel": "submodels",
    "state_labels": "labels of states",
}


def shown(annotation: Annotation, variable: Variable, rules: NameRules) -> Annotation:
    """The annotation as the format's own fields spell it. Names stand in for missing labels."""
    labels = annotation.state_labels or ("",) * len(variable.states)
    pairs = zip(labels, variable.states, strict=False)
    return replace(
        annotation,
        label=rules.text(annotation.label or one_line(variable.name)),
        comment=annotation.comment and rules.text(annotation.comment),
        state_labels=tuple(rules.text(label or one_line(state)) for label, state in pairs),
    )


def recorded(annotation: Annotation, spelled: Annotation, rules: NameRules) -> Originals:
    """The records of whatever the format's own fields cannot give back exactly."""
    found = {}
    for field in _FIELDS:
        own, written = _texts(annotation, field), _texts(spelled, field)
        is_changed = any(text and text != new for text, new in zip(own, written, strict=False))
        if any(own) and (is_changed or field not in rules.holds):
            found[field] = own
    return Originals(**found)


def restored(
    found: Annotation, originals: Originals, variable: Variable, rules: NameRules
) -> Annotation:
    """The annotation as it was. A record is ignored if another tool has changed its field."""

    def first(texts: tuple[str, ...]) -> str:
        return texts[0] if texts else ""

    def unless_name(label: str, name: str) -> str:
        return "" if label in (name, one_line(name), rules.text(one_line(name))) else label

    colour, labels = first(originals.colour), originals.state_labels
    record = Annotation(
        first(originals.label),
        first(originals.comment),
        colour if COLOUR.fullmatch(colour) else "",
        first(originals.submodel),
        labels if len(labels) == len(variable.states) else (),
    )
    pairs = zip((*found.state_labels, *[""] * len(variable.states)), variable.states, strict=False)
    labels = tuple(unless_name(label, state) for label, state in pairs)
    own = replace(
        found, label=unless_name(found.label, variable.name), state_labels=labels * any(labels)
    )
    spelled = shown(record, variable, rules)
    for field in _FIELDS:
        is_fresh = field not in rules.holds or _texts(spelled, field) == _texts(found, field)
        if is_fresh and any(_texts(record, field)):
            own = replace(own, **{field: getattr(record, field)})
    return own


def annotation_notes(network: Network, rules: NameRules) -> Iterator[str]:
    """A note on each kind of annotation that the format cannot carry, or must respell."""
    language, sheet, own = rules.language, network.sheet, network.annotations
    used = [field for field in _FIELDS if any(any(_texts(a, field)) for a in own.values())]
    homeless, lost = [_FIELDS[field] for field in used if field not in rules.holds], []
    if homeless and rules.keeps_originals:
        yield (
            f"{language} has no place for {listed(homeless, 'or')}. The file keeps them in a form "
            "that only BANDOLER reads."
        )
    else:
        lost += homeless
    lost += ["the network's comment"] * bool(sheet.comment and "comment" not in rules.holds)
    if "submodel" not in rules.holds:
        lost += ["the boxes of submodels"] * bool(sheet.submodels)
        lost += ["text boxes"] * bool(sheet.text_boxes)
    lost += [
        f"the {other} file's own settings" for other in sorted(languages(network) - {language})
    ]
    if lost:
        yield f"Left out what {language} cannot carry: {listed(lost)}."
    prose = [field for field in ("label", "comment", "state_labels") if field in rules.holds]
    texts = {name: [t for field in prose for t in _texts(a, field)] for name, a in own.items()}
    if changed := [f'"{name}"' for name in texts if _is_respelled(texts[name], rules)]:
        yield (
            f"To suit {language}, respelled some characters in the labels or comments of "
            f"{listed(changed)}. The file keeps the originals."
        )
    if "comment" in rules.holds and _is_respelled([network.name, sheet.comment], rules):
        yield f"To suit {language}, respelled some characters in the network's name or comment."


def _is_respelled(texts: Sequence[str], rules: NameRules) -> bool:
    return any(text and rules.text(text) != text for text in texts)


def _texts(annotation: Annotation, field: str) -> tuple[str, ...]:
    value: str | tuple[str, ...] = getattr(annotation, field)
    return (value,) if isinstance(value, str) else value
