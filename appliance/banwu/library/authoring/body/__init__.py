"""The learnt body: the pelvis, spine and head that a dancer adds to a written move.

`cues` describes a move in the terms that the networks have learnt. `sizes` says how much people move their trunks over
such limbs, `posing` fills the move's key poses out to that size, and `between` restores what lies between the keys.
`dancing` puts the three together, and `hands` keeps the gestures in place on the moving trunk. `models/train/body`
trains them on captures.
"""
