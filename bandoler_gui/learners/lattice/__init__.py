"""The default learner, `lattice`: a search over orders of the variables."""
