"""Feeds, which hand a study its encoded rows chunk by chunk, from a table or a stream."""
