"""Network and knowledge files, one module a format."""
