"""How an edit changes a model: the working copy, and the arithmetic on its families."""
