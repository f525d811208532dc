"""A small synthesiser, for scores and for the demo's song."""
