"""Files that travel from a hub to its rooms. The hub offers them on a shelf, and each room fetches those it lacks."""
