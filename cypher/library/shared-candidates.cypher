// The diseases that share the most predicted genes with this one
// $phenotype: "OMIM:154700"
// $method = null
// $within = 10
// $top = 10
MATCH (graph:Genekg {name: 'graph'})
MATCH (disease:Phenotype|Disease {id: $phenotype})<-[p:PREDICTED_FOR]-(g:Gene)
WHERE p.method = coalesce($method, graph.method) AND p.rank <= $within
WITH disease, g, p.method AS method, p.run AS run ORDER BY g.symbol
MATCH (g)-[q:PREDICTED_FOR]->(other) WHERE q.rank <= $within AND q.method = method
WITH other, collect(g.symbol) AS genes, disease, run WHERE other <> disease AND NOT coalesce(other.mondo = disease.mondo, false)
RETURN other.id AS id, other.name AS name, size(genes) AS shared, genes, run, EXISTS { (:Run {id: run, stale: true}) } AS stale
ORDER BY shared DESC, id LIMIT $top
