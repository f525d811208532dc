"""Fitting a capture from any skeleton onto ours.

`bones` matches the joints, `figure` sets the axes and size, `repair` mends faults, `posing` makes a rig, and `cleaning`
stands it on the floor.
"""
