// A disease with its known genes and best candidates, to draw
// $phenotype: "OMIM:154700"
// $method = null
// $top = 8
MATCH (disease:Phenotype|Disease {id: $phenotype})
WITH disease, coalesce(disease.mondo, disease.id) AS mondo
WITH disease, COLLECT {
  MATCH (member:Phenotype {id: $phenotype}) RETURN member
  UNION MATCH (member:Phenotype {mondo: mondo}) RETURN member
  UNION MATCH (:Disease {id: mondo})<-[:IS_A*]-(subtype) WITH DISTINCT subtype MATCH (subtype)<-[:SAME_AS]-(member) RETURN member
} AS members
MATCH (graph:Genekg {name: 'graph'})
CALL (graph, disease, members) {
  UNWIND members AS member
  MATCH (member)<-[link:ASSOCIATED_WITH]-(gene:Gene) WHERE coalesce(link.current, true)
  WITH gene, link, member ORDER BY member = disease DESC
  RETURN gene, head(collect(link)) AS link, head(collect(member)) AS entry
  UNION ALL
  MATCH (disease)<-[link:PREDICTED_FOR]-(gene:Gene)
  WHERE link.method = coalesce($method, graph.method) AND NOT link.known AND link.sibling IS NULL
  RETURN gene, link, disease AS entry ORDER BY link.rank LIMIT $top
}
RETURN gene, link, entry AS disease
