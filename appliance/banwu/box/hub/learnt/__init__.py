"""A song that one room learns by ear goes up to the hub and down to the others, as measurements and never as sound."""
