//: lock
CREATE CONSTRAINT genekg_lock IF NOT EXISTS FOR (n:GenekgLock) REQUIRE n.name IS UNIQUE
//: graph
CREATE CONSTRAINT genekg_graph IF NOT EXISTS FOR (n:Genekg) REQUIRE n.name IS UNIQUE
//: gene
CREATE CONSTRAINT genekg_gene IF NOT EXISTS FOR (n:Gene) REQUIRE n.id IS UNIQUE
//: phenotype
CREATE CONSTRAINT genekg_phenotype IF NOT EXISTS FOR (n:Phenotype) REQUIRE n.id IS UNIQUE
//: term
CREATE CONSTRAINT genekg_term IF NOT EXISTS FOR (n:Term) REQUIRE n.id IS UNIQUE
//: function
CREATE CONSTRAINT genekg_function IF NOT EXISTS FOR (n:Function) REQUIRE n.id IS UNIQUE
//: symbol
CREATE INDEX genekg_symbol IF NOT EXISTS FOR (n:Gene) ON (n.symbol)
//: position
CREATE INDEX genekg_position IF NOT EXISTS FOR (n:Gene) ON (n.chromosome, n.start)
//: mondo
CREATE INDEX genekg_mondo IF NOT EXISTS FOR (n:Phenotype) ON (n.mondo)
//: since
CREATE INDEX genekg_since IF NOT EXISTS FOR ()-[r:ASSOCIATED_WITH]-() ON (r.since)
//: release
// Indexes, not constraints: other people's data may use these common labels too.
CREATE INDEX genekg_release IF NOT EXISTS FOR (n:Release) ON (n.name)
//: network
CREATE INDEX genekg_network IF NOT EXISTS FOR (n:Network) ON (n.name)
//: disease
CREATE INDEX genekg_disease IF NOT EXISTS FOR (n:Disease) ON (n.id)
//: case
CREATE INDEX genekg_case IF NOT EXISTS FOR (n:Case) ON (n.id)
//: run
CREATE INDEX genekg_run IF NOT EXISTS FOR (n:Run) ON (n.id)
//: gene_set
CREATE INDEX genekg_gene_set IF NOT EXISTS FOR (n:GeneSet) ON (n.name)
//: names
CREATE FULLTEXT INDEX genekg_names IF NOT EXISTS FOR (n:Gene|Phenotype|Term) ON EACH [n.symbol, n.name, n.aliases]
//: disease_names
CREATE FULLTEXT INDEX genekg_diseases IF NOT EXISTS FOR (n:Disease) ON EACH [n.name, n.synonyms]
//: words
// Neo4j takes a transaction of its own for each new word, which would pass for a change of the inputs.
// Browser also warns of a query that has a word which is not in use yet.
CALL () { UNWIND ['GenekgCounter', 'GenekgPending', 'Module'] AS word CALL db.createLabel(word) }
CALL () { UNWIND ['PREDICTED_FOR', 'WAS_PREDICTED_FOR', 'CONTAINS', 'AROUND', 'ENRICHED_FOR',
  'SOLVED_BY', 'DIAGNOSED_WITH', 'LACKS_TERM'] AS word CALL db.createRelationshipType(word) }
UNWIND ['slot', 'writes_aside', 'action', 'remove_rows', 'remove_run', 'method', 'parameters', 'network', 'similarity', 'release',
  'selection', 'inputs', 'provenance', 'target', 'top', 'live', 'status', 'stale', 'created', 'rows', 'hide_known', 'genes',
  'gene_weights', 'content', 'weight', 'score', 'rank', 'known', 'sibling', 'run', 'p_value', 'fdr', 'overlap', 'seed', 'size',
  'conductance', 'median_rank', 'grade', 'default_interactions'] AS word
CALL db.createProperty(word)
//: await
CALL db.awaitIndexes(600)
