"""Signed packs: signing a folder of moves, and installing it on a box that may lose power at any moment."""
