"""Updating a box from a technician's USB stick, with no keyboard.

The newest pack on the stick is installed, the box's screens show the progress, and a report is left on the stick.
"""
