"""Editing a model or a variable: its names, states and probabilities."""
