"""File formats for the expert's statements."""
