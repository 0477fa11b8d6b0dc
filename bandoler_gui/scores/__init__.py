"""Network scores, one module a score."""
