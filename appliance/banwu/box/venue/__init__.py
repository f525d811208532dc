"""A hub's view of its rooms. Each room checks in with a report, and the hub answers as soon as it has news."""
