"""Scores of count tables, one module a score."""
