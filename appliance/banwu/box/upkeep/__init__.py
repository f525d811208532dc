"""What a running box does again and again beside the show: scans, precompute, backups and calls on its hub."""
