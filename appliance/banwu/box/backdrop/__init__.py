"""What is behind the dancers: the choice of it, a song's own picture, and the way onto mpv's."""
