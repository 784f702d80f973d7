// The genes known for a disease, also under its twin's id
// $phenotype: "OMIM:154700"
MATCH (disease:Phenotype {id: $phenotype})
UNWIND [disease] + COLLECT { MATCH (twin:Phenotype {mondo: disease.mondo}) WHERE twin <> disease RETURN twin } AS p
MATCH (p)<-[a:ASSOCIATED_WITH]-(g:Gene) WHERE coalesce(a.current, true)
RETURN g.symbol AS symbol, g.id AS id, p.id AS phenotype, a.kind AS kind, a.since AS since
ORDER BY symbol, phenotype
