"""File formats for whole networks, with their probabilities."""
