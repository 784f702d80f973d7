// The diseases that a gene is or was associated with
// $gene: "FBN1"
MATCH (:Gene {symbol: $gene})-[a:ASSOCIATED_WITH]->(p:Phenotype)
RETURN p.id AS id, p.name AS name, a.kind AS kind, coalesce(a.current, true) AS current, a.releases AS releases,
  a.grade AS grade
ORDER BY current DESC, id
