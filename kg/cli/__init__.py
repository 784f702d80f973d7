"""The `kg` command: a thin layer over the Python API, with a module per group."""
