"""Loading any VRM file and drawing its picture, with no browser or GPU. What cannot be drawn cannot dance either."""

REFUSED = 3  # the exit status for a file that is at fault
