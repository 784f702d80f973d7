// Solved cases. Those that `kg load cases` stored have a `content`, which tells whether a file has changed one.

//: export
MATCH (n:Case) WHERE EXISTS { (n)-[:SOLVED_BY|DIAGNOSED_WITH]->() }
RETURN collect([coalesce(toStringOrNull(n.id), 'unnamed'), coalesce(toStringOrNull(n.source), ''),
  coalesce(toStringOrNull(n.paper), ''),
  coalesce(head(COLLECT { MATCH (n)-[:SOLVED_BY]->(g:Gene) RETURN toStringOrNull(g.id) ORDER BY g.id }), ''),
  coalesce(head(COLLECT { MATCH (n)-[:DIAGNOSED_WITH]->(p:Phenotype) RETURN toStringOrNull(p.id) ORDER BY p.id }), ''),
  COLLECT { MATCH (n)-[:HAS_TERM]->(t:Term) RETURN id(t) }]) AS rows

//: export_whole
MATCH (n:Case) WHERE EXISTS { (n)-[:SOLVED_BY|DIAGNOSED_WITH]->() }
RETURN coalesce(toStringOrNull(n.id), 'unnamed') AS id, toStringOrNull(n.paper) AS paper, n.sex AS sex,
  COLLECT { MATCH (n)-[:SOLVED_BY]->(g:Gene) RETURN g.id ORDER BY g.id } AS genes,
  COLLECT { MATCH (n)-[:DIAGNOSED_WITH]->(p:Phenotype) RETURN p.id ORDER BY p.id } AS diagnoses,
  COLLECT { MATCH (n)-[:HAS_TERM]->(t:Term) RETURN t.id ORDER BY t.id } AS present,
  COLLECT { MATCH (n)-[:LACKS_TERM]->(t:Term) RETURN t.id ORDER BY t.id } AS absent
ORDER BY id, n.source

//: contents
MATCH (n:Case {source: $source}) WHERE n.content IS NOT NULL RETURN n.id AS id, n.content AS content

//: sources
MATCH (n:Case) WHERE n.content IS NOT NULL
OPTIONAL MATCH (n)-[:SOLVED_BY]->(g:Gene)
OPTIONAL MATCH (n)-[:DIAGNOSED_WITH]->(p:Phenotype)
RETURN n.source AS source, count(DISTINCT n) AS cases, count(DISTINCT g) AS genes, count(DISTINCT p) AS diseases,
  count(DISTINCT n.paper) AS papers
ORDER BY source

//: delete
MATCH (n:Case {source: $source}) WHERE n.content IS NOT NULL AND n.id IN $ids DETACH DELETE n

//: unlink
MATCH (n:Case {source: $source})-[r:HAS_TERM|LACKS_TERM|SOLVED_BY|DIAGNOSED_WITH]->() WHERE n.id IN $ids DELETE r

//: write
WITH COLLECT { UNWIND range(0, size($terms) - 1) AS at MATCH (t:Term {id: $terms[at]}) RETURN t ORDER BY at } AS terms
WHERE size(terms) = size($terms)
UNWIND $rows AS row
MERGE (n:Case {id: row.id, source: $source}) SET n.content = row.content, n.paper = row.paper, n.sex = row.sex
FOREACH (t IN [at IN row.present | terms[at]] | CREATE (n)-[:HAS_TERM]->(t))
FOREACH (t IN [at IN row.absent | terms[at]] | CREATE (n)-[:LACKS_TERM]->(t))
WITH n, row
CALL (n, row) { MATCH (g:Gene {id: row.gene}) CREATE (n)-[:SOLVED_BY]->(g) }
CALL (n, row) { MATCH (p:Phenotype {id: row.diagnosis}) CREATE (n)-[:DIAGNOSED_WITH]->(p) }

//: users_additions
MATCH (n:Case {source: $source}) WHERE n.content IS NOT NULL AND n.id IN $ids
UNWIND [key IN keys(n) WHERE NOT key IN ['id', 'source', 'content', 'paper', 'sex'] | key + ' on ' + n.id]
  + [(n)-[r]-() WHERE NOT type(r) IN ['HAS_TERM', 'LACKS_TERM', 'SOLVED_BY', 'DIAGNOSED_WITH'] | 'link ' + type(r) + ' with ' + n.id]
  AS addition
RETURN addition
