"""The project file, which saves a whole study."""
