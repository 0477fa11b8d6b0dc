"""The contract of a learner, and the parts that learners share."""
