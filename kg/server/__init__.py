"""The local Neo4j server: getting it, configuring it, running it."""
