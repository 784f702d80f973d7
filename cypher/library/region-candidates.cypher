// A disease's stored candidates in a region, on the graph's default assembly
// $phenotype: "OMIM:154700"
// $chromosome: "15"
// $start = 0
// $end = 250000000
MATCH (:Phenotype|Disease {id: $phenotype})<-[p:PREDICTED_FOR]-(g:Gene)
WHERE g.chromosome = replace(toUpper($chromosome), 'CHR', '') AND g.start <= $end AND g.end >= $start
RETURN p.method AS method, p.rank AS rank, g.symbol AS symbol, g.start AS start, g.end AS end, p.known AS known,
  head(COLLECT { MATCH (graph:Genekg {name: 'graph'}) RETURN graph.assembly }) AS assembly, p.run AS run,
  EXISTS { (:Run {id: p.run, stale: true}) } AS stale
ORDER BY method, rank
