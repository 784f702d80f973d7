// The diseases predicted for a gene set saved with `kg rank phenotypes --save`
// $name: "aortopathy"
// $top = 10
MATCH (:GeneSet {name: $name})-[p:PREDICTED_FOR]->(d:Phenotype|Disease) WHERE p.rank <= $top
RETURN p.method AS method, p.rank AS rank, d.id AS id, d.name AS name, p.score AS score, p.fdr AS fdr, p.run AS run,
  EXISTS { (:Run {id: p.run, stale: true}) } AS stale
ORDER BY method, rank, id
