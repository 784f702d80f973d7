"""A module for each publisher's files: how they are recognised, and how their rows become plain ones."""
