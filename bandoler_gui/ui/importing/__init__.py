"""The import dialog, with its live preview."""
