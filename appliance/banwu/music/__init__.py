"""Analysing a song.

`hearing` decodes the sound and runs the networks over it, which gives a Hearing. The other modules turn that into an
Analysis: the bars, sections, style and lyrics that a dance is planned from.
"""
