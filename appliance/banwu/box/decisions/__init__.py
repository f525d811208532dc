"""What people decide (labels, takes and settings), kept as records that are merged and never deleted."""
