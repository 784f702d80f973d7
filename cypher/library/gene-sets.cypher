// The saved gene sets, with their genes and first disease
MATCH (s:GeneSet) WHERE s.name IS NOT NULL
RETURN s.name AS name, COLLECT { MATCH (s)-[:CONTAINS]->(g:Gene) RETURN coalesce(g.symbol, g.id) AS gene ORDER BY gene } AS genes,
  head(COLLECT { MATCH (s)-[p:PREDICTED_FOR]->(d) RETURN d {.id, .name} ORDER BY p.rank, d.id DESC }) AS first_disease,
  head(COLLECT { MATCH (run:Run {target: 'gene set ' + s.name}) RETURN toString(date(run.created)) ORDER BY run.created DESC }) AS saved
ORDER BY name
