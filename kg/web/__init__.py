"""The web tool: a page, and the JSON API behind it."""
