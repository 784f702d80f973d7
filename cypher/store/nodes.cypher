//: export
// id() is deprecated, but makes an export twice as fast. Its numbers are kept only until the next write.
MATCH (n:«label») WHERE n.id IS :: STRING NOT NULL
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
