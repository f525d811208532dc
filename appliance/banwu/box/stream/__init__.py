"""The live stream: the stage as H.264, for a second television, OBS or an IPTV system."""
