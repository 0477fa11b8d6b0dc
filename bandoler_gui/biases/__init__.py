"""What a learner is told: plain values that name the statements behind them."""
