"""Making and amending statements without knowing their language."""
