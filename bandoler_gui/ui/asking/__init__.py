"""Panels and dialogs that question the network and its rows, and change neither by themselves."""
