// A gene's names, ids and place
// $gene: "FBN1"
MATCH (graph:Genekg {name: 'graph'}), (g:Gene {symbol: $gene})
RETURN g.symbol AS symbol, g.id AS id, g.name AS name, g.hgnc AS hgnc, g.aliases AS aliases, g.chromosome AS chromosome,
  g.start AS start, g.end AS end, graph.assembly AS assembly
