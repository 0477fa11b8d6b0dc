"""The rows and the fitted curves behind the inquiry for a relation."""
