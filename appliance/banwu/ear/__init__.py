"""Dancing by ear: sound goes in as it comes, and modes, beats and a live dance come out."""
