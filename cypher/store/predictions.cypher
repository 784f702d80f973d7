//: save_run
CREATE (run:Run) SET run = $properties, run.created = datetime()

//: set_status
MATCH (run:Run {id: $id}) SET run.status = $status, run.rows = coalesce($rows, run.rows)

//: supersede
MATCH (run:Run {method: $method, target: $target, live: true})
WHERE run.id <> $id AND run.status = 'complete' SET run.status = 'replaced'

//: mark_stale
UNWIND $marks AS mark MATCH (run:Run {id: mark[0]}) SET run.stale = mark[1]

//: runs
MATCH (run:Run) WHERE run.selection IS NOT NULL AND run.inputs IS NOT NULL
WITH run ORDER BY run.created
RETURN run {.*, created: toString(datetime.truncate('second', run.created))} AS run

//: delete_live
UNWIND $phenotypes AS id MATCH (t:Phenotype|Disease {id: id}) MATCH (:Gene)-[p:PREDICTED_FOR {method: $method}]->(t)
WHERE p.run IS NOT NULL DELETE p

//: create
// Row k of $genes, $scores and $known is the ranking for phenotype k; genes are positions in $ids.
WITH COLLECT { UNWIND range(0, size($ids) - 1) AS at MATCH (n:Gene {id: $ids[at]}) RETURN n ORDER BY at } AS nodes
WHERE size(nodes) = size($ids)
UNWIND range(0, size($phenotypes) - 1) AS k
MATCH (t:Phenotype|Disease {id: $phenotypes[k]})
WITH nodes, t, $genes[k] AS genes, $scores[k] AS scores, $ranks[k] AS ranks, $known[k] AS known, $siblings[k] AS siblings
UNWIND range(0, size(genes) - 1) AS place
WITH t, nodes[genes[place]] AS g, scores[place] AS score, known[place] AS known, ranks[place] AS rank,
  CASE WHEN siblings[place] THEN true END AS sibling
CREATE (g)-[:«type» {score: score, rank: rank, known: known, sibling: sibling, method: $method, run: $run}]->(t)

//: delete_rows
UNWIND $phenotypes AS id MATCH (t:Phenotype|Disease {id: id})
MATCH ()-[p:PREDICTED_FOR|WAS_PREDICTED_FOR {run: $run}]->(t) DELETE p

//: groups
MATCH (d:Disease) WHERE EXISTS { (d)<-[:PREDICTED_FOR {method: $method}]-(:Gene) } RETURN collect(d.id) AS ids

//: targets
MATCH (t:Phenotype|Disease) WHERE t.id IS NOT NULL AND (t:Phenotype OR EXISTS { (t)<-[:PREDICTED_FOR|WAS_PREDICTED_FOR]-() })
RETURN collect(t.id) AS ids

//: delete_run
MATCH (run:Run {id: $id}) DETACH DELETE run

//: set_content
MATCH (s:GeneSet {name: $name}) RETURN s.content

//: save_gene_set
// Live rankings of a set with other members would be outdated, whatever their method.
MERGE (s:GeneSet {name: $name})
WITH s, coalesce(s.content = $content, false) AS same
CALL (s, same) {
  MATCH (s)-[p:PREDICTED_FOR]->() WHERE p.run IS NOT NULL AND (NOT same OR ($live AND p.method = $method))
  WITH p, p.run AS id DELETE p
  WITH DISTINCT id MATCH (run:Run {id: id}) SET run.status = 'replaced'
}
WITH s WHERE NOT same
SET s.content = $content
WITH s
CALL (s) { MATCH (s)-[c:CONTAINS]->(:Gene) DELETE c }
UNWIND range(0, size($genes) - 1) AS k MATCH (g:Gene {id: $genes[k]})
CREATE (s)-[:CONTAINS {weight: $weights[k]}]->(g)

//: create_for_gene_set
MATCH (s:GeneSet {name: $name})
UNWIND $rows AS row MATCH (t:Phenotype|Disease {id: row.id})
CREATE (s)-[p:«type»]->(t) SET p = row.properties, p.method = $method, p.run = $run

//: refresh_known
// A gene is known for its phenotypes, their twins, and every disease above them.
MATCH (g:Gene) WHERE EXISTS { (g)-[:PREDICTED_FOR]->() }
WITH g, COLLECT { MATCH (g)-[a:ASSOCIATED_WITH]->(p:Phenotype) WHERE coalesce(a.current, true) RETURN p } AS own
WITH g, [p IN own | coalesce(p.mondo, p.id)] + COLLECT {
  UNWIND own AS p MATCH (p)-[:SAME_AS]->(:Disease)-[:IS_A*]->(above) RETURN DISTINCT above.id
} AS diseases
MATCH (g)-[p:PREDICTED_FOR]->(t) WHERE p.run IS NOT NULL AND p.known <> (coalesce(t.mondo, t.id) IN diseases)
SET p.known = NOT p.known

//: of_pairs
UNWIND $pairs AS pair
MATCH (:Gene {id: pair[0]})-[p:PREDICTED_FOR|WAS_PREDICTED_FOR]->(:Phenotype {id: pair[1]}) WHERE p.run IN $runs
RETURN pair[0] AS gene, pair[1] AS phenotype, p.rank AS rank, p.method AS method, p.run AS run

//: delete_modules
MATCH (m:Module)-[:AROUND]->(:Phenotype|Disease {id: $phenotype}) WHERE m.conductance IS NOT NULL DETACH DELETE m

//: create_modules
MATCH (t:Phenotype|Disease {id: $phenotype})
UNWIND $modules AS module
CREATE (m:Module)-[:AROUND]->(t) SET m = module.properties
WITH m, module
CALL (m, module) { UNWIND module.genes AS row MATCH (g:Gene {id: row.id}) CREATE (m)-[:CONTAINS {rank: row.rank}]->(g) }
CALL (m, module) {
  UNWIND module.functions AS row MATCH (f:Function {id: row.id})
  CREATE (m)-[:ENRICHED_FOR {overlap: row.overlap, p_value: row.p_value, fdr: row.fdr}]->(f)
}

//: subgraph
MATCH (g:Gene) WHERE g.id IN $genes
WITH collect(g) AS genes, COLLECT { MATCH (p:Phenotype|Disease|Term|Function) WHERE p.id IN $others RETURN p } AS others
UNWIND $links + [[]] AS link
WITH genes + others AS nodes, link
WITH nodes, head([n IN nodes WHERE n.id = link[0]]) AS a, head([n IN nodes WHERE n.id = link[1]]) AS b
RETURN nodes, collect(head(COLLECT {
  MATCH (a)-[r:INTERACTS_WITH|ASSOCIATED_WITH|IMPLICATED_IN|SIMILAR_TO|HAS_TERM|HAS_FUNCTION|IS_A]-(b)
  WHERE r.network IS NULL OR r.network IN $networks RETURN [r] AS found
  UNION ALL
  MATCH path = (a)-[:ASSOCIATED_WITH|HAS_FUNCTION*0..1]->()-[:SAME_AS|IS_A*1..4]->(b) RETURN [path] AS found ORDER BY length(path)
})) AS links
