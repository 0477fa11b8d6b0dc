"""How a bias names the statements behind it."""

# The text of each statement that a part of a bias comes from.
Sources = tuple[str, ...]
