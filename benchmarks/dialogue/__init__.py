"""The dialogue, measured with a simulated expert."""
