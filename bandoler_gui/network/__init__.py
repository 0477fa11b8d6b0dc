"""Variables, graphs and probability tables."""
