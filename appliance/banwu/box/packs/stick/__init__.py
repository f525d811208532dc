"""A technician's USB stick: it installs with no keyboard, speaks through the television, and takes a report away."""
