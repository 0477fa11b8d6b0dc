"""The variables and arcs as items of the scene."""
