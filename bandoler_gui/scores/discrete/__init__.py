"""Scores of count tables, and the scorer that counts for them."""
