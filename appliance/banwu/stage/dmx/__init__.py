"""The room's own lights, which take DMX levels over Art-Net or sACN."""
