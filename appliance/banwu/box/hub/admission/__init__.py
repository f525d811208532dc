"""How a room finds its hub, and how the two come to trust each other on a network that guests share."""
