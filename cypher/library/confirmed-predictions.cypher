// Stored predictions that a later release confirmed, with the rank that they had
// $release: "2025-01-16"
MATCH (new:Release {name: $release})
MATCH (g)-[a:ASSOCIATED_WITH {since: $release}]->(d)
WHERE a.kind <> 'unsupported'
  AND NOT EXISTS { (g)-[before:ASSOCIATED_WITH]->(twin) WHERE twin.mondo = d.mondo AND before.since <> $release
                   AND EXISTS { (earlier:Release {name: before.since}) WHERE earlier.date <= new.date } }
MATCH (g)-[p:PREDICTED_FOR|WAS_PREDICTED_FOR]->(d)
MATCH (run:Run {id: p.run})
MATCH (old:Release {name: run.release}) WHERE [old.date, old.loaded] < [new.date, new.loaded]
RETURN DISTINCT p.rank AS rank, g.symbol AS symbol, d.id AS phenotype, d.name AS name, p.method AS method, old.name AS predicted_on
ORDER BY rank, symbol
