"""Fitting a capture from any skeleton onto ours.

`bones` matches the joints, `axes` finds the way up, `figure` sets the axes and size, `fingers` reads the hands,
`repair` mends faults, `posing` makes a rig, and `cleaning` stands it on the floor.
"""
