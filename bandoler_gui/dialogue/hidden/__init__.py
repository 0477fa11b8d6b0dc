"""The search for hidden common causes, and the questions about them."""
