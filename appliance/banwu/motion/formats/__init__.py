"""Motion files: writers for other tools, and readers for the captures that are imported."""
