"""The built-in example: a synthetic clinic, and knowledge with one wrong belief."""

from bandoler_gui.data.table import Table
from bandoler_gui.formats.knowledge_file import read_knowledge
from bandoler_gui.formats.network_files import read_network
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.network.sampling import sample
from bandoler_gui.resources import resource_path

EXAMPLE_TITLE = "Chest clinic (synthetic)"
EXAMPLE_ROWS = 6000


def example_table() -> Table:
    network = read_network(resource_path("examples", "clinic.bif"))
    return Table.from_codes(network.variables, sample(network, EXAMPLE_ROWS), title=EXAMPLE_TITLE)


def example_knowledge() -> Knowledge:
    return read_knowledge(resource_path("examples", "clinic.knowledge"))
