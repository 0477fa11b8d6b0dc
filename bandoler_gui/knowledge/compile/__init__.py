"""The compiler from statements to the five biases."""
