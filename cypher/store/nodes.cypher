//: export
// id() is deprecated, but makes an export twice as fast. Its numbers are kept only until one of our nodes changes.
// Other people's graphs often have Disease nodes, and only those with Mondo's ids are ours.
MATCH (n:«label») WHERE n.id IS :: STRING NOT NULL AND ('«label»' <> 'Disease' OR n.id STARTS WITH 'MONDO:')
RETURN collect([id(n)] + [key IN $properties | n[key]]) AS rows

//: create
UNWIND $rows AS row CREATE (n:«label») SET n = row

//: update
// `key` is the id that the node has now, and `set` may give it another.
UNWIND $rows AS row MATCH (n:«label» {id: row.key}) SET n += row.set

//: delete_unlinked
UNWIND $ids AS id MATCH (n:«label» {id: id}) WHERE NOT EXISTS { (n)--() } DELETE n

//: export_profiles
MATCH (n:Gene) WHERE n.id IS :: STRING NOT NULL
  AND CASE WHEN n.«kind» IS :: LIST<FLOAT NOT NULL> NOT NULL THEN size(n.«kind») = $size END
RETURN collect(n.id) AS ids, collect(n.«kind») AS rows

//: remove_profiles
MATCH (n:Gene) WHERE n.id IS NOT NULL AND n.«kind» IS :: LIST<FLOAT NOT NULL> NOT NULL REMOVE n.«kind»

//: set_profiles
UNWIND range(0, size($ids) - 1) AS k MATCH (n:Gene {id: $ids[k]}) SET n.«kind» = $rows[k]

//: export_papers
MATCH (n:Gene) WHERE n.id IS :: STRING NOT NULL AND n.pubmed_ids IS :: LIST<INTEGER NOT NULL> NOT NULL
RETURN collect(id(n)) AS nodes, collect(n.pubmed_ids) AS papers

//: remove_papers
MATCH (n:Gene) WHERE n.id IS NOT NULL AND n.pubmed_ids IS :: LIST<INTEGER NOT NULL> NOT NULL REMOVE n.pubmed_ids

//: unlink_diseases
MATCH (p:Phenotype)-[same:SAME_AS {source: 'Mondo'}]->(d:Disease) WHERE p.mondo IS NULL OR p.mondo <> d.id DELETE same

//: link_diseases
// SAME_AS mirrors each phenotype's `mondo`.
MATCH (p:Phenotype) WHERE p.mondo IS NOT NULL AND NOT EXISTS { (p)-[:SAME_AS {source: 'Mondo'}]->() }
MATCH (d:Disease {id: p.mondo}) CREATE (p)-[:SAME_AS {source: 'Mondo'}]->(d)
