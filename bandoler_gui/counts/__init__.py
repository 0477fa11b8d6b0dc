"""Sufficient statistics and the compiled kernels that count them."""
