"""Saving, reopening and recovering projects, so that no work is lost."""
