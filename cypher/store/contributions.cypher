// What loads did to shared nodes, and what a deletion would take of the user's own.

//: save
OPTIONAL MATCH (last:GenekgContribution) WITH coalesce(max(last.position), 0) + 1 AS next
MERGE (n:GenekgContribution {key: $key}) ON CREATE SET n.position = next SET n += $properties

//: delete
MATCH (n:GenekgContribution {key: $key}) DETACH DELETE n

//: labels
MATCH (n:GenekgContribution) WHERE [n.kind, n.of] IN $loads RETURN collect(DISTINCT n.label) AS labels

//: of_label
MATCH (n:GenekgContribution {label: $label})
RETURN n.key AS key, n.kind AS kind, n.of AS of, n.dated AS dated, n.packed AS packed ORDER BY n.position

//: remove_orphans
// A node stays if anything but a live prediction or Mondo's mapping leads to it, or if it has a label or a property from elsewhere.
UNWIND $ids AS id MATCH (n:«label» {id: id})
WHERE size(labels(n)) = 1 AND all(key IN keys(n) WHERE key IN $properties)
  AND NOT EXISTS {
    (n)-[r]-(other)
    WHERE (type(r) <> 'PREDICTED_FOR' OR r.run IS NULL OR other:GeneSet)
      AND NOT (type(r) = 'SAME_AS' AND coalesce(r.source = 'Mondo', false))
  }
DETACH DELETE n

//: users_links_to_record
MATCH (n:«label») WHERE all(key IN keys($identity) WHERE n[key] = $identity[key]) AND n[$ours] IS NOT NULL
MATCH (n)-[r]-(other)
RETURN type(r) AS type, coalesce(other.symbol, other.name, other.id, head(labels(other)), 'a node') AS other

//: annotated_members
MATCH (a:«source»)-[r:«type»]->(b:«target»)
WHERE r.«holders» = [$name] AND any(key IN keys(r) WHERE NOT key IN $properties)
RETURN type(r) AS type, coalesce(a.symbol, a.id) AS source, b.id AS target,
  [key IN keys(r) WHERE NOT key IN $properties] AS added

//: annotated_links
MATCH (a)-[r:«type»]->(b) WHERE r[$key] = $value AND any(key IN keys(r) WHERE NOT key IN $properties)
RETURN type(r) AS type, coalesce(a.symbol, a.id, a.name) AS source, coalesce(b.symbol, b.id) AS target,
  [key IN keys(r) WHERE NOT key IN $properties] AS added

//: count_edges
RETURN COUNT { (:«label»)-[:«type» {network: $name}]->() } AS edges
