// A group of diseases with some of its subtypes, their genes and solved cases, and its leads from GWAS, to draw
// $phenotype: "MONDO:0018954"
// $top = 8
MATCH (given:Phenotype|Disease {id: $phenotype})
MATCH (family:Disease {id: coalesce(given.mondo, given.id)})
RETURN family, COLLECT {
  MATCH path = (family)<-[:IS_A*0..1]-(:Disease)<-[:SAME_AS]-(entry)<-[a:ASSOCIATED_WITH]-(:Gene) WHERE coalesce(a.current, true)
  RETURN path ORDER BY length(path) DESC, entry.id DESC LIMIT $top
} AS subtypes, COLLECT {
  MATCH path = (family)<-[lead:IMPLICATED_IN]-(:Gene) RETURN path ORDER BY lead.p_value LIMIT $top
} AS leads, COLLECT {
  MATCH path = (family)<-[:IS_A*0..1]-(:Disease)<-[:SAME_AS]-()<-[:DIAGNOSED_WITH]-(:Case) RETURN path LIMIT $top
} AS cases
