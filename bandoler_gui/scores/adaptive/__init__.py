"""The `adaptive` score, in which each family is a table or a regression, whichever fits."""
