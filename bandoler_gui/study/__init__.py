"""A study, its commands and snapshots, and the process that runs it."""
