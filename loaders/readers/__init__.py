"""A module for each kind of load, which gives one typed table whatever the file's format."""
