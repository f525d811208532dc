"""The state folder and the settings file."""
