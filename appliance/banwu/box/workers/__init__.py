"""The processes that do heavy work for the daemon, and the work that they do."""
