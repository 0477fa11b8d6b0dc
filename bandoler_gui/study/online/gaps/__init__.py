"""The parts of structural EM: what missing values are imputed from, and how."""
