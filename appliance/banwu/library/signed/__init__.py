"""Signed packs: from the studio's folder of moves to a box that may lose power at any moment."""
