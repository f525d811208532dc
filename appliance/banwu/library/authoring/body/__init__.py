"""The learnt body: the pelvis, spine and head that a dancer adds to a written move.

`cues` describes a move in the terms that the network has learnt, `network` runs it, `dancing` sizes its answers, and
`hands` keeps the gestures in place on the moving trunk. `models/train/body` trains it on captures.
"""
