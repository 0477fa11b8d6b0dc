"""The knowledge language: its grammar, parser and printer, and plain sentences both ways."""
