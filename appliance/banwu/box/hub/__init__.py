"""Sharing hearings and decisions between boxes, over the network or in a file."""
