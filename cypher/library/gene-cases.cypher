// A gene's solved cases, with their diagnoses and signs
// $gene: "FBN1"
// $top = 20
MATCH (:Gene {symbol: $gene})<-[:SOLVED_BY]-(c:Case)
WITH c ORDER BY c.id LIMIT $top
RETURN c.id AS id, c.source AS source, head(COLLECT { MATCH (c)-[:DIAGNOSED_WITH]->(p) RETURN p.name }) AS diagnosis,
  COLLECT { MATCH (c)-[:HAS_TERM]->(t) RETURN t.name ORDER BY t.name } AS present,
  COLLECT { MATCH (c)-[:LACKS_TERM]->(t) RETURN t.name ORDER BY t.name } AS absent
