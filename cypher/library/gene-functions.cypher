// A gene's GO terms, pathways and groups
// $gene: "FBN1"
MATCH (:Gene {symbol: $gene})-[h:HAS_FUNCTION]->(f:Function)
RETURN h.collections AS collections, f.id AS id, f.name AS name
ORDER BY collections, id
