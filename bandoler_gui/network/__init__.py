"""Bayesian networks: variables, probability tables, d-separation and inference."""
