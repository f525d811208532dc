"""The `generate` selector: a graph network makes up each phrase. See docs/generating.md."""
