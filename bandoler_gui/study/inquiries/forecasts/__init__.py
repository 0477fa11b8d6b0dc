"""What predictions and cross-validation share: forecasts for rows, and their stacking."""
