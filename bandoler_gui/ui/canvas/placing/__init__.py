"""Where variables stand on the canvas, and when they may move."""
