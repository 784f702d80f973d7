"""Sparse matrices to scores, evaluations, explanations and modules. Knows no Neo4j and no files."""
