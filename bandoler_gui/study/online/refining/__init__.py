"""The parts of the online loop that differ when it refines a model, and does not search."""
