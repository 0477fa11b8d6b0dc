"""File formats for structure alone."""
