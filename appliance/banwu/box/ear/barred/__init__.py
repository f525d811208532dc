"""`never_dance` by ear: from its entries to the prints that the listener looks out for."""
