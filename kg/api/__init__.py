"""The verbs of the Python API. Each takes the store first, and `Graph` offers them as methods."""
