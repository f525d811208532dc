"""`python -m banwu`."""

from banwu.cli import main

main(prog_name="banwu")
