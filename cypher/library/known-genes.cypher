// The genes known for a disease, also under its twin's id or a subtype's
// $phenotype: "OMIM:154700"
MATCH (disease:Phenotype|Disease {id: $phenotype})
WITH disease, coalesce(disease.mondo, disease.id) AS mondo
WITH disease, COLLECT {
  MATCH (member:Phenotype {id: $phenotype}) RETURN member
  UNION MATCH (member:Phenotype {mondo: mondo}) RETURN member
  UNION MATCH (:Disease {id: mondo})<-[:IS_A*]-(subtype) WITH DISTINCT subtype MATCH (subtype)<-[:SAME_AS]-(member) RETURN member
} AS members
UNWIND members AS p
MATCH (p)<-[a:ASSOCIATED_WITH]-(g:Gene) WHERE coalesce(a.current, true)
RETURN g.symbol AS symbol, g.id AS id, p.id AS phenotype, a.kind AS kind, a.since AS since, p.name AS name,
  a.grade AS grade, COLLECT { MATCH (r:Release) WHERE r.name IN a.releases RETURN DISTINCT r.source } AS sources
ORDER BY symbol, phenotype
