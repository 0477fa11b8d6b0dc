"""Theory refinement: how rows move a model's tables, and where they disagree with it."""
