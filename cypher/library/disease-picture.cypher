// A disease with its known genes and best candidates, and their interactions, to draw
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
WITH graph, collect({gene: gene, link: link, entry: entry}) AS rows, collect(gene) AS genes
WITH rows, genes,
  coalesce(graph.default_interactions, head(COLLECT { MATCH (n:Network {kind: 'interactions'}) RETURN n.name ORDER BY n.loaded })) AS network
UNWIND rows AS row
WITH row.gene AS gene, row.link AS link, row.entry AS disease, genes, network
RETURN gene, link, disease, COLLECT {
  MATCH (gene)-[i:INTERACTS_WITH {network: network}]-(other) WHERE other IN genes AND other <> gene
  RETURN i ORDER BY i.weight DESC LIMIT 2
} AS interactions, link.run AS run, EXISTS { (:Run {id: link.run, stale: true}) } AS stale
