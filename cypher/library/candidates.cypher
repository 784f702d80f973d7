// The best new candidate genes for a disease
// $phenotype: "OMIM:154700"
// $method = null
// $top = 10
MATCH (graph:Genekg {name: 'graph'})
MATCH (:Phenotype|Disease {id: $phenotype})<-[p:PREDICTED_FOR]-(g:Gene)
WHERE p.method = coalesce($method, graph.method) AND NOT p.known AND p.sibling IS NULL
RETURN p.rank AS rank, g.symbol AS symbol, g.id AS id, g.name AS name, p.score AS score, p.method AS method, p.run AS run,
  EXISTS { (:Run {id: p.run, stale: true}) } AS stale
ORDER BY rank LIMIT $top
