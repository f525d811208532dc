"""Updating a box from a technician's USB stick, with no keyboard.

The newest pack on the stick is installed, and the newest release of the software is taken in. The box's screens show
the progress, and a report is left on the stick.
"""
