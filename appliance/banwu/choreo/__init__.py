"""Making a dance for a song.

`planning` turns the song's Analysis into a Plan of which move goes on which beats. `baking` turns the Plan into a
Dance, which has a pose for every frame. `choreographer` does both.
"""
