"""Build a Bayesian network together with an incremental learner."""
