"""Cells as text, and the numbers and dates that they spell."""
