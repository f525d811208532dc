"""Learning songs by ear: one that was danced live is known the next time."""
