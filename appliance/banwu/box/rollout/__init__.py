"""Taking a venue to another release: one room first, then the other rooms, and the hub last."""
