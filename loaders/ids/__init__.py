"""From the ids and names that people write to the genes, diseases and terms of a graph."""
