"""The SQLite catalogue of song files and their hearings. All of it can be computed again."""
