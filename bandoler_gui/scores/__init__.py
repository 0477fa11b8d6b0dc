"""Network scores, and the scorer through which a learner sees the rows."""
