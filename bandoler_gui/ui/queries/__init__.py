"""Panels and dialogs that query the network and its rows: evidence, effects and predictions."""
