"""Matching a table to a model: which column is which variable, and which value which state."""
