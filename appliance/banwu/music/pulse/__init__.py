"""Beats, meter and bars."""
