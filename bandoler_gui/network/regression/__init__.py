"""Families that are regressions on their parents, and not full tables."""
