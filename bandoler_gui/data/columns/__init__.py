"""What each column becomes: its role, states, bins and treatment of missing values."""
