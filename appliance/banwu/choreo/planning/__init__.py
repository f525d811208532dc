"""Analysis → Plan: which move goes on which beats."""
