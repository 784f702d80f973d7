// The diseases that a gene is or was associated with
// $gene: "FBN1"
MATCH (:Gene {symbol: $gene})-[a:ASSOCIATED_WITH]->(p:Phenotype)
RETURN p.id AS id, p.name AS name, a.kind AS kind, coalesce(a.current, true) AS current, a.releases AS releases,
  a.grade AS grade, a.since AS since, COLLECT { MATCH (r:Release) WHERE r.name IN a.releases RETURN DISTINCT r.source } AS sources
ORDER BY current DESC, id
