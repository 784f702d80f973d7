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
