// A disease's subtypes in Mondo, with their ids and genes
// $phenotype: "MONDO:0018772"
MATCH (given:Phenotype|Disease {id: $phenotype})
MATCH (:Disease {id: coalesce(given.mondo, given.id)})<-[:IS_A*]-(d:Disease)
WITH DISTINCT d
RETURN d.id AS id, d.name AS name, COLLECT { MATCH (d)<-[:SAME_AS]-(p) RETURN p.id ORDER BY p.id } AS phenotypes,
  COLLECT { MATCH (d)<-[:SAME_AS]-()<-[a:ASSOCIATED_WITH]-(g:Gene) WHERE coalesce(a.current, true)
            RETURN DISTINCT g.symbol ORDER BY g.symbol } AS genes
ORDER BY name
