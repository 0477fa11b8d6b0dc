"""Checks on statements before any data: each on its own, and all together."""
