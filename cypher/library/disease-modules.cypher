// The modules that `kg modules` stored for a disease
// $phenotype: "OMIM:154700"
MATCH (:Phenotype|Disease {id: $phenotype})<-[:AROUND]-(m:Module)
RETURN m.rank AS rank, m.seed AS seed, m.conductance AS conductance,
  COLLECT { MATCH (m)-[c:CONTAINS]->(g:Gene) RETURN g.symbol ORDER BY c.rank } AS genes,
  COLLECT { MATCH (m)-[e:ENRICHED_FOR]->(f:Function) RETURN f.name ORDER BY e.p_value LIMIT 3 } AS functions
ORDER BY rank
