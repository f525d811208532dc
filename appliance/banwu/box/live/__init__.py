"""The song that is on: the player's clock, the queue, and the frames that are published."""
