"""The graph in Neo4j: reading it into matrices, and writing to it safely."""
