"""How large a family's table may be."""

# No search proposes a larger table.
MAX_CELLS = 1 << 16
# The expert may require a larger one, up to this.
MAX_REQUIRED_CELLS = 1 << 20
_ALWAYS_CELLS = 64


def most_cells(rows: float) -> float:
    """One cell a row: past that, BDeu and qNML reward tables that predict badly."""
    return min(max(rows, _ALWAYS_CELLS), MAX_CELLS)
