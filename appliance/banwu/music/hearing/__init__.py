"""File → Hearing: decoding a song, and running the networks over it."""
