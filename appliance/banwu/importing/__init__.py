"""`banwu moves import`: files, tags and music in; a pack and a report out."""
