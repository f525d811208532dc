"""Setting an installed box up from an answers file."""
