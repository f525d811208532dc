"""From motion captures to the moves of a pack."""
