"""Tests the expert's statements against the data, and offers ways to settle a contradiction."""
