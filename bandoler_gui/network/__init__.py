"""Variables, graphs, probability tables and inference."""
