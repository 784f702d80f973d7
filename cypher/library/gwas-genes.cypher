// The genes that GWAS implicate in a disease or a subtype: leads, not causes
// $phenotype: "MONDO:0005011"
// $top = 50
MATCH (given:Phenotype|Disease {id: $phenotype})
MATCH (:Disease {id: coalesce(given.mondo, given.id)})<-[:IS_A*0..]-(d:Disease)
WITH DISTINCT d MATCH (d)<-[i:IMPLICATED_IN]-(g:Gene)
RETURN g.symbol AS symbol, g.id AS id, d.name AS disease, i.locus AS locus, i.p_value AS p_value, i.since AS since,
  size(i.dates) AS publications
ORDER BY p_value, symbol LIMIT $top
