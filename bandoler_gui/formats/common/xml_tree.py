"""Reads XML with entities off and line numbers kept, and writes it."""

import re
from xml.etree.ElementTree import Element, SubElement, TreeBuilder, indent, tostring
from xml.parsers import expat

from bandoler_gui.formats.common.file_errors import FormatError

# The text is decoded already, and JavaBayes wrote this line in capitals, which is not XML.
_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*\?>", re.IGNORECASE)
# No attribute can have a space in its name.
_LINE = "at line"


def parse_xml(text: str, root: str, language: str) -> Element:
    """The tree, with the names of tags and attributes in lower case and without prefixes."""
    builder = TreeBuilder()
    parser = expat.ParserCreate()

    def start(tag: str, attributes: dict[str, str]) -> None:
        found = {key.lower(): value for key, value in attributes.items()}
        builder.start(_local(tag), found | {_LINE: str(parser.CurrentLineNumber)})

    def refuse_entity(name: str, *_: object) -> None:
        cause = f'the file uses the XML entity "{name}". Entities are unsafe, and are not read.'
        raise FormatError(parser.CurrentLineNumber, cause)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: builder.end(_local(tag))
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


def format_xml(root: Element) -> str:
    """The tree as an indented document, declared as UTF-8."""
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _local(tag: str) -> str:
    return tag.rpartition(":")[2].lower()
