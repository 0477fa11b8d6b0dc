"""The process that runs a study for the window, and the messages between the two."""
