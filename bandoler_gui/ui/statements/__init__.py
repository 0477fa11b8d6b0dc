"""The statement editor: making and amending statements without knowing their language."""
