"""Backing dancers: their formations, and how they follow the lead."""
