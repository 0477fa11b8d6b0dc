"""The expert's statements, their language, and their compilation into biases."""
