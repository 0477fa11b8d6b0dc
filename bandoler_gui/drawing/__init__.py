"""Graph layout, arc curves and SVG, without Qt: for the canvas, reports and notebooks."""
