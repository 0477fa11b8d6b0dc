"""What the data have to say about the expert's statements."""
