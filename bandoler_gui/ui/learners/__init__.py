"""Choosing a learner, comparing several, and seeing the alternatives that one keeps."""
