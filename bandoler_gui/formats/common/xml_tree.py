"""Reads XML with entities off and line numbers kept, and writes it."""

import re
from collections.abc import Collection, Sequence
from xml.etree.ElementTree import Element, SubElement, TreeBuilder, indent, tostring
from xml.parsers import expat

from bandoler_gui.formats.common.file_errors import FormatError

# The text is decoded already, and JavaBayes wrote this line in capitals, which is not XML.
_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*\?>", re.IGNORECASE)
# No attribute can have a space in its name.
_LINE = "at line"
# XML cannot spell these at all, and a parser turns a carriage return into a line feed.
_ILLEGAL = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
# Writing a tree is recursive.
_DEEPEST = 200


def parse_xml(text: str, root: str, language: str) -> Element:
    """The tree, with the names of tags and attributes in lower case and without prefixes."""
    builder = TreeBuilder()
    parser, depth = expat.ParserCreate(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > _DEEPEST:
            raise FormatError(parser.CurrentLineNumber, "the XML is nested too deeply.")
        found = {key.lower(): value for key, value in attributes.items()}
        builder.start(_local(tag), found | {_LINE: str(parser.CurrentLineNumber)})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(_local(tag))

    def refuse_entity(name: str, *_: object) -> None:
        cause = f'the file uses the XML entity "{name}". Entities are unsafe, and are not read.'
        raise FormatError(parser.CurrentLineNumber, cause)

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(_DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text), True)
    except expat.ExpatError as error:
        cause = f"the XML is damaged: {expat.ErrorString(error.code)}."
        raise FormatError(error.lineno, cause) from None
    tree = builder.close()
    if tree.tag != root:
        raise FormatError(line_of(tree), f"{language} starts with <{root}>, not <{tree.tag}>.")
    return tree


def line_of(element: Element) -> int:
    """The line at which a parsed element starts."""
    return int(element.attrib[_LINE])


def text_of(element: Element, path: str) -> str:
    """The stripped text of the first element at the path, or "" if there is none."""
    return element.findtext(path, "").strip()


def texts_of(element: Element, path: str) -> tuple[str, ...]:
    """The stripped text of each element at the path."""
    return tuple(text_of(found, ".") for found in element.iterfind(path))


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    """Appends a new element to `parent`, and returns it."""
    element = SubElement(parent, tag, attributes)
    element.text = text
    return element


def attributes_of(element: Element) -> dict[str, str]:
    """The attributes that the file gave a parsed element."""
    return {key: value for key, value in element.items() if key != _LINE}


def legal_text(text: str) -> str:
    """The text with a space for each character that XML cannot hold."""
    return _ILLEGAL.sub(" ", text)


def kept_text(element: Element | None, parts: Sequence[Element], but: Collection[str] = ()) -> str:
    """An element's attributes `but` some, and these parts, as XML; or "" if that is nothing."""
    own = {} if element is None else attributes_of(element)
    kept = Element("kept", {key: value for key, value in own.items() if key not in but})
    kept.extend([_copy(part) for part in parts])
    return tostring(kept, encoding="unicode") if len(kept) or kept.attrib else ""


def with_kept(element: Element, text: str | None) -> Element:
    """Gives the element the attributes in a `kept_text`, and returns a holder of its parts."""
    kept = _copy(parse_xml(text, "kept", "a kept setting")) if text else Element("kept")
    element.attrib.update(kept.attrib)
    return kept


def _copy(element: Element) -> Element:
    """The element without its line numbers and indentation."""
    copy = Element(element.tag, attributes_of(element))
    copy.text = None if len(element) else element.text
    copy.extend([_copy(part) for part in element])
    return copy


def format_xml(root: Element) -> str:
    """The tree as an indented document, declared as UTF-8."""
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _local(tag: str) -> str:
    return tag.rpartition(":")[2].lower()
