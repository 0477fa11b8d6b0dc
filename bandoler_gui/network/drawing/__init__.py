"""Draws a network as SVG without Qt, for reports and notebooks."""
