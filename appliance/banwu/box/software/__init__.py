"""Upgrading one box's software from signed releases.

The box's own user takes releases in (`held`) and asks for an install (`attempts`). Root does the install, with the
scripts in `packaging/deb/upgrade`, which call back into `steps`.
"""
