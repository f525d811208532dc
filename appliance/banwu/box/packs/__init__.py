"""The pack of moves that a box dances from, and installing another."""
