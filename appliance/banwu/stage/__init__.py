"""Showing a finished dance: as live frames for screens, or as files, pictures and video."""
