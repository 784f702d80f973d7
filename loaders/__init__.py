"""Source files to typed tables, with a report of what was kept. Knows no Neo4j and no scoring."""
