"""Structure learners: one contract, one module a learner."""
