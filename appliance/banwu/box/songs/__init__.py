"""Song files: finding them, naming them, and matching a player's or a spreadsheet's names to them."""
