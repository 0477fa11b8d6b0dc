"""Encoded rows, and the schema that says what their codes mean."""
