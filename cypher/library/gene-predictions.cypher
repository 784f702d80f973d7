// The diseases predicted for a gene, and not yet known for it
// $gene: "TGFBR1"
// $method = null
// $top = 10
MATCH (graph:Genekg {name: 'graph'})
MATCH (:Gene {symbol: $gene})-[p:PREDICTED_FOR]->(d:Phenotype|Disease)
WHERE p.method = coalesce($method, graph.method) AND NOT p.known AND p.sibling IS NULL
RETURN d.id AS id, d.name AS name, p.rank AS rank, p.score AS score, p.method AS method, p.run AS run,
  EXISTS { (:Run {id: p.run, stale: true}) } AS stale
ORDER BY rank, score DESC LIMIT $top
