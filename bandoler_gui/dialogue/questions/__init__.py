"""The posterior over networks, and the arc confidence, questions and runners-up it gives."""
