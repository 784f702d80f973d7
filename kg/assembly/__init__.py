"""From the store's tables to what analytics is given."""
