"""Written moves: the TOML that a choreographer writes, and its compiler."""
