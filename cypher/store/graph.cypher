//: state
// Counts are free, and tell two histories apart when a restore has made a bookmark repeat.
CYPHER replan=skip
OPTIONAL MATCH (graph:Genekg {name: 'graph'})
CALL () { MATCH (n:Gene) RETURN count(n) AS genes }
CALL () { MATCH (n:Phenotype) RETURN count(n) AS phenotypes }
CALL () { MATCH ()-[r:ASSOCIATED_WITH]->() RETURN count(r) AS associations }
CALL () { MATCH ()-[r:HAS_TERM]->() RETURN count(r) AS annotations }
CALL () { MATCH (n:GenekgPending) RETURN count(n) AS pending }
CALL () { MATCH (n:GenekgCounter) RETURN sum(toIntegerOrNull(n.writes_aside)) AS aside }
RETURN graph.format AS format, graph.revision AS revision, pending, aside,
  [genes, phenotypes, associations, annotations] AS inputs

//: count_write_aside
MERGE (n:GenekgCounter {slot: $slot}) WITH n LIMIT 1 SET n.writes_aside = coalesce(n.writes_aside, 0) + 1

//: counts_by_word
CALL db.stats.retrieve('GRAPH COUNTS') YIELD data
RETURN [one IN data.nodes | [one.label, one.count]] + [one IN data.relationships
  WHERE one.startLabel IS NULL AND one.endLabel IS NULL | [one.relationshipType, one.count]] AS counts

//: labels_of
UNWIND $ids AS id MATCH (n) WHERE id(n) = id RETURN id, labels(n) AS words

//: types_of
UNWIND $ids AS id MATCH ()-[r]->() WHERE id(r) = id RETURN id, [type(r)] AS words

//: create
MERGE (:GenekgLock {name: 'write'})
MERGE (graph:Genekg {name: 'graph'}) ON CREATE SET graph.revision = randomUUID() SET graph.format = $format

//: lock
MATCH (lock:GenekgLock {name: 'write'}) SET lock.held = true RETURN count(lock) AS locked

//: transactions
SHOW TRANSACTIONS YIELD metaData, database
WHERE metaData.genekg = $role AND database = $database
RETURN count(*) AS open

//: database
CALL db.info() YIELD name RETURN name

//: publish
// A reader that sees the revision change while it exports starts again.
MATCH (graph:Genekg {name: 'graph'}) SET graph += $settings, graph.revision = randomUUID()

//: catalog
// Other people's nodes may have these labels, so ours are known by their properties.
CYPHER replan=skip
RETURN head(COLLECT { MATCH (n:Genekg {name: 'graph'}) RETURN properties(n) }) AS graph,
  COLLECT { MATCH (n:Release) WHERE n.loaded IS :: INTEGER NOT NULL AND (n.content IS NOT NULL OR n.annotations IS NOT NULL)
            RETURN properties(n) } AS releases,
  COLLECT { MATCH (n:Network) WHERE n.kind IN ['interactions', 'similarity'] AND n.name IS NOT NULL
            RETURN properties(n) } AS networks,
  COLLECT { MATCH (n:GenekgOntology) RETURN properties(n) } AS ontologies,
  COLLECT { MATCH (n:GenekgCollection) RETURN properties(n) } AS collections,
  COLLECT { MATCH (n:GenekgProfile) RETURN properties(n) } AS profiles,
  COLLECT { MATCH (n:GenekgLoci) RETURN properties(n) } AS loci,
  COLLECT { MATCH (n:GenekgDiagnosisModel) RETURN properties(n) } AS diagnosis_models,
  COLLECT { MATCH (n:GenekgModel) RETURN properties(n) } AS models,
  COLLECT { MATCH (n:GenekgSource) RETURN properties(n) } AS sources

//: save_release
OPTIONAL MATCH (ours:Release {name: $name}) WHERE ours.content IS NOT NULL OR ours.annotations IS NOT NULL
FOREACH (_ IN CASE WHEN ours IS NULL THEN [1] ELSE [] END |
  CREATE (new:Release {name: $name, loaded: timestamp()}) SET new += $properties)
SET ours += $properties

//: delete_release
MATCH (n:Release {name: $name}) WHERE n.content IS NOT NULL OR n.annotations IS NOT NULL DETACH DELETE n

//: save
MERGE (n:«label» {name: $name}) ON CREATE SET n.loaded = timestamp() SET n += $properties

//: delete
MATCH (n:«label» {name: $name}) DETACH DELETE n

//: save_source
CREATE (n:GenekgSource) SET n = $properties, n.loaded = timestamp()

//: delete_sources
MATCH (n:GenekgSource {name: $name}) WHERE n.kind IN $kinds DELETE n

//: save_model
MERGE (n:«label» {name: $name}) SET n.weights = $weights, n.format = 2, n.loaded = timestamp()

//: delete_models
MATCH (n:GenekgModel|GenekgDiagnosisModel) WHERE n.name >= $since AND n.loaded >= $trained_after DETACH DELETE n

//: mondo
MATCH (n:GenekgMapping {name: 'mondo'}) RETURN n.ids AS ids, n.mondo AS mondo

//: pending
// A node can go only after its edges.
MATCH (n:GenekgPending) RETURN properties(n) AS pending ORDER BY n.action = 'remove nodes'

//: counts
RETURN COUNT { (n:Gene WHERE n.id IS NOT NULL) } AS genes,
  COUNT { (n:Phenotype WHERE n.id IS NOT NULL) } AS phenotypes,
  COUNT { (n:Disease WHERE n.id STARTS WITH 'MONDO:') } AS diseases,
  COUNT { (n:Term WHERE n.id IS NOT NULL) } AS terms,
  COUNT { (n:Function WHERE n.id IS NOT NULL) } AS functions,
  COUNT { (:Gene)-[r:ASSOCIATED_WITH WHERE coalesce(r.current, true)]->(:Phenotype) } AS associations,
  COUNT { ()-[:IMPLICATED_IN]->() } AS gwas_links,
  COUNT { (n:Case WHERE EXISTS { (n)-[:SOLVED_BY|DIAGNOSED_WITH]->() }) } AS cases,
  COUNT { ()-[:PREDICTED_FOR]->() } AS predictions

//: mark_built
// Lets `kg build` pass over this entry of its list without reading the file.
MATCH (n:GenekgSource {kind: $kind, checksum: $checksum})
WITH n ORDER BY n.entry IS NULL DESC, n.loaded DESC LIMIT 1 SET n.entry = $entry

//: any_association
MATCH (g:Gene)-[:ASSOCIATED_WITH {current: true}]->(p:Phenotype) RETURN g.id, p.id LIMIT 1

//: upgrade_runs
// Format 1 kept a gene set's weights, and the description of a model's, under one name.
MATCH (run:Run) WHERE run.inputs IS NOT NULL AND run.genes IS NOT NULL AND run.gene_weights IS NULL
SET run.gene_weights = run.weights REMOVE run.weights
