"""The box's ear."""
