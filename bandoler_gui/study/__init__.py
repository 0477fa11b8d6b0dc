"""A study: its settings, commands, undo history and snapshots."""
