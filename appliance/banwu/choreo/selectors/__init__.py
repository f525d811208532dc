"""Ways of choosing the moves for one passage of a song."""
