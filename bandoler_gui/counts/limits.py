"""How large a family's table may be."""

# No search proposes a larger table.
MAX_CELLS = 1 << 16
# The expert may require a larger one, up to this.
MAX_REQUIRED_CELLS = 1 << 20
