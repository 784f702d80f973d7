// New candidates for a disease on which several methods agree
// $phenotype: "OMIM:154700"
// $within = 50
MATCH (:Phenotype|Disease {id: $phenotype})<-[p:PREDICTED_FOR]-(g:Gene) WHERE NOT p.known AND p.sibling IS NULL AND p.rank <= $within
WITH g, p ORDER BY p.method
WITH g, collect(p.method) AS methods, collect(p.rank) AS ranks, collect(p.run) AS runs, max(p.rank) AS worst WHERE size(methods) > 1
RETURN g.symbol AS symbol, g.id AS id, methods, ranks, runs AS run,
  any(id IN runs WHERE EXISTS { (:Run {id: id, stale: true}) }) AS stale
ORDER BY size(methods) DESC, worst, symbol
