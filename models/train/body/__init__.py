"""Training the body network, which gives written moves the pelvis, spine and head of real dancers."""
