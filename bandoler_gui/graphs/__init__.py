"""Directed acyclic graphs and their algorithms, with no states or probabilities."""
