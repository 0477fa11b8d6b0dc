"""Online learning: what happens to each chunk of rows, from its feed to a snapshot."""
