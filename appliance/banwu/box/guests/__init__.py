"""The guests' remote: parties, what they choose, and the codes that let them in."""
