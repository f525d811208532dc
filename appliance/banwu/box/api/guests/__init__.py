"""The guests' own HTTP server. It shares no route and no credential with the box's API."""
