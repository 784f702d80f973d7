// A disease with its known genes and best candidates, to draw
// $phenotype: "OMIM:154700"
// $method = null
// $top = 8
MATCH (graph:Genekg {name: 'graph'}), (disease:Phenotype {id: $phenotype})
CALL (graph, disease) {
  MATCH (disease)<-[link:ASSOCIATED_WITH]-(gene:Gene) WHERE coalesce(link.current, true) RETURN gene, link
  UNION ALL
  MATCH (disease)<-[link:PREDICTED_FOR]-(gene:Gene) WHERE link.method = coalesce($method, graph.method) AND NOT link.known
  RETURN gene, link ORDER BY link.rank LIMIT $top
}
RETURN gene, link, disease
