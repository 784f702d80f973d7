//: degrees
MATCH (n:«label») WITH n, COUNT { (n)-[:«type»]->() } AS degree WHERE degree > 0
RETURN collect(id(n)) AS nodes, collect(degree) AS degrees

//: export
UNWIND $nodes AS node MATCH (a) WHERE id(a) = node
MATCH (a)-[r:«type»]->(b) WHERE r.network IN $tags
RETURN collect(id(a)) AS a, collect(id(b)) AS b, collect(coalesce(toFloatOrNull(r.weight), 1.0)) AS weights

//: create
// Each node is looked up once, and the edges name their ends by position. A missing node would shift the positions.
WITH COLLECT { UNWIND range(0, size($ids) - 1) AS at MATCH (n:«label» {id: $ids[at]}) RETURN n ORDER BY at } AS nodes
WHERE size(nodes) = size($ids)
UNWIND range(0, size($a) - 1) AS k
WITH nodes[$a[k]] AS a, nodes[$b[k]] AS b, $weights[k] AS weight
CREATE (a)-[:«type» {network: $tag, weight: weight}]->(b)

//: is_tag_used
RETURN EXISTS { (:«label»)-[:«type» {network: $tag}]->() } AS used

//: delete_edges
UNWIND $nodes AS node MATCH (a) WHERE id(a) = node
MATCH (a)-[r:«type» {network: $tag}]->() DELETE r

//: retag
UNWIND $nodes AS node MATCH (a) WHERE id(a) = node
MATCH (a)-[r:«type» {network: $tag}]->() SET r.network = $name

//: save
MERGE (n:Network {name: $name, kind: $kind}) ON CREATE SET n.loaded = timestamp() SET n += $properties

//: delete
MATCH (n:Network {name: $name, kind: $kind}) DETACH DELETE n
