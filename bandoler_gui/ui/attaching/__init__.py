"""Attaching a table to a model: the dialog that matches columns and values."""
