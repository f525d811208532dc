"""How a room comes to dance the hub's songs without their files."""
