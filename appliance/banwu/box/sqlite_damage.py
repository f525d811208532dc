"""Telling a damaged SQLite file from one that is only out of reach."""

import sqlite3

DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_damage(error: sqlite3.DatabaseError) -> bool:
    garbled_text = str(error).startswith("Could not decode")  # which SQLite itself sees nothing wrong with
    return garbled_text or getattr(error, "sqlite_errorcode", 0) & 0xFF in DAMAGE_CODES
