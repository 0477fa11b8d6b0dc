"""The learner `hc`: greedy and beam search over changes of one arc."""
