"""The knowledge language: its grammar, parser and printer, and statements in plain words."""
