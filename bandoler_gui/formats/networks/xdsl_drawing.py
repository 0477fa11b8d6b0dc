"""The drawing in an XDSL file: the icons of its nodes, its submodels and its text boxes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from bandoler_gui.formats.common.details import Depends, details_of, fitting
from bandoler_gui.formats.common.export import ExportedVariable
from bandoler_gui.formats.common.identifiers import letter_first, one_line, unique_identifiers
from bandoler_gui.formats.common.positions import coordinates, point_text
from bandoler_gui.formats.common.xml_tree import (
    add,
    attributes_of,
    kept_text,
    legal_text,
    text_of,
    with_kept,
)
from bandoler_gui.network.annotations import COLOUR, Annotation, Sheet, Submodel, TextBox
from bandoler_gui.support.arrays import Point

LANGUAGE = "XDSL"
_BETWEEN_SHEETS = 120
_SIZE = (120.0, 48.0)
# GeNIe's own fill, which is no colour that the user chose.
_FILL = "#e5f6f7"
_LOOK = {"outline": {"color": "000080"}, "font": {"color": "000000", "name": "Arial", "size": "8"}}
_ICONS = ("node", "submodel", "textbox")
_READ = ("name", "caption", "interior", "position", "comment", "state", *_ICONS)


@dataclass
class Drawing:
    """A drawing as it is read. Each submodel's sheet is placed below those before it."""

    annotations: dict[str, Annotation] = field(default_factory=dict)
    positions: dict[str, Point] = field(default_factory=dict)
    submodels: list[Submodel] = field(default_factory=list)
    text_boxes: list[TextBox] = field(default_factory=list)


def read_drawing(genie: Element) -> Drawing:
    """Everything that is drawn in the <genie> element."""
    drawing = Drawing()
    holders = {inner: outer for outer in genie.iter("submodel") for inner in outer}
    for sheet in (genie, *genie.iter("submodel")):
        name = "" if sheet is genie else sheet.get("id", "")
        nodes = {node.get("id", ""): _icon(node, name) for node in sheet.iterfind("node")}
        centres = {node: centre for node, (_, centre) in nodes.items() if centre}
        down = 0.0
        if drawing.positions and centres:
            bottom = max(y for _, y in drawing.positions.values())
            down = bottom + _BETWEEN_SHEETS - min(y for _, y in centres.values())
        drawing.positions |= {node: (x, y + down) for node, (x, y) in centres.items()}
        drawing.annotations |= {node: annotation for node, (annotation, _) in nodes.items()}
        drawing.text_boxes += [TextBox(*_icon(box, name)) for box in sheet.iterfind("textbox")]
        if name:
            holder = holders[sheet].get("id", "") if sheet in holders else ""
            drawing.submodels.append(Submodel(name, *_icon(sheet, holder), down))
    return drawing


def _icon(element: Element, submodel: str) -> tuple[Annotation, Point | None]:
    """The annotation and the centre of a node, a submodel or a text box."""
    box, centre, size = coordinates(text_of(element, "position")), None, _SIZE
    if box[3:]:
        centre, size = (
            ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2),
            (box[2] - box[0], box[3] - box[1]),
        )
    colour = "#" + next((e.get("color", "") for e in element.iterfind("interior")), "").lower()
    look = [e for e in element if e.tag not in _READ and not _is_usual(e)]
    details = (
        (Depends.ON_NOTHING, "size", "" if size == _SIZE else point_text(size, " ")),
        (Depends.ON_NOTHING, "icon", kept_text(element, look, but=("id",))),
        (Depends.ON_STATES, "icon states", kept_text(None, element.findall("state"))),
    )
    annotation = Annotation(
        element.findtext("name") or element.findtext("caption", ""),
        element.findtext("comment", ""),
        colour if COLOUR.fullmatch(colour) and colour != _FILL else "",
        submodel,
        details=details_of(LANGUAGE, details),
    )
    return annotation, centre


def _is_usual(element: Element) -> bool:
    return attributes_of(element) == _LOOK.get(element.tag)


def draw(genie: Element, variables: Sequence[ExportedVariable], sheet: Sheet) -> None:
    """Fills the <genie> element with every icon, each on the sheet of its submodel."""
    submodels = list(_submodels(variables, sheet))
    wanted = [*(variable.name for variable in variables), *(own.name for own in submodels)]
    ids = unique_identifiers(wanted, letter_first, str.lower)[len(variables) :]
    sheets = {"": genie}
    for submodel, name in zip(submodels, ids, strict=True):
        own = replace(submodel.annotation, label=submodel.annotation.label or submodel.name)
        sheets[submodel.name] = add(sheets.get(own.submodel, genie), "submodel", id=name)
        _draw_icon(sheets[submodel.name], own, submodel.position, fitting(own.details, LANGUAGE)[0])
    offsets = _offsets(variables, submodels)
    # pyAgrum names variables by their labels, so those that stand for names are made unique.
    plain = {
        variable.name: variable.shown.label for variable in variables if not variable.is_labelled
    }
    labels = dict(zip(plain, unique_identifiers(list(plain.values()), one_line), strict=True))
    for variable in variables:
        own = replace(variable.shown, label=labels.get(variable.name, variable.shown.label))
        x, y = variable.position or (0, 0)
        node = add(sheets[own.submodel], "node", id=variable.name)
        _draw_icon(node, own, (x, y - offsets[own.submodel]), variable.details)
    for box in sheet.text_boxes:
        element = add(sheets.get(box.annotation.submodel, genie), "textbox")
        _draw_icon(
            element, box.annotation, box.position, fitting(box.annotation.details, LANGUAGE)[0]
        )


def _submodels(variables: Sequence[ExportedVariable], sheet: Sheet) -> Iterator[Submodel]:
    """The sheet's submodels, and in a row below the variables any that only a variable names."""
    known = {submodel.name: submodel for submodel in sheet.submodels if submodel.name}
    yield from known.values()
    named = dict.fromkeys(variable.shown.submodel for variable in variables)
    bottom = max(
        (v.position[1] for v in variables if v.position and not v.shown.submodel), default=0
    )
    for place, name in enumerate(name for name in named if name and name not in known):
        yield Submodel(name, position=((place * 1.5 + 1) * _SIZE[0], bottom + _BETWEEN_SHEETS))


def _offsets(
    variables: Sequence[ExportedVariable], submodels: Sequence[Submodel]
) -> dict[str, float]:
    """How far up each sheet's nodes go: as far as they came down, but not off the sheet."""
    heights = defaultdict(list)
    for variable in variables:
        heights[variable.shown.submodel].append((variable.position or (0, 0))[1])
    offsets = {"": 0.0}
    for submodel in submodels:
        top = min(heights[submodel.name], default=0)
        offsets[submodel.name] = submodel.offset if top >= submodel.offset else top - _SIZE[1]
    return offsets


def _draw_icon(
    element: Element, own: Annotation, centre: Point | None, details: Mapping[str, str]
) -> None:
    """Adds an icon's parts, in the order of GeNIe's schema."""
    rest = [e for key in ("icon", "icon states") for e in with_kept(element, details.get(key))]
    is_text = element.tag == "textbox"
    add(element, "caption" if is_text else "name", legal_text(own.label))
    if own.colour or not is_text:
        add(element, "interior", color=(own.colour or _FILL)[1:])
    for tag, usual in _LOOK.items():
        if tag == "font" or not is_text:
            element.append(next((e for e in rest if e.tag == tag), Element(tag, usual)))
    size = (*coordinates(details.get("size", ""))[:2], *_SIZE)[:2]
    x, y = centre or _SIZE
    corners = ((x + side * size[0] / 2, y + side * size[1] / 2) for side in (-1, 1))
    add(element, "position", " ".join(point_text(corner, " ") for corner in corners))
    if own.comment:
        add(element, "comment", legal_text(own.comment))
    element.extend([e for e in rest if e.tag not in _LOOK])
