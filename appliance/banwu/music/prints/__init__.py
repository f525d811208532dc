"""Prints: compact traces of songs, by which a song is recognised in any key, at any tempo and under a singer."""
