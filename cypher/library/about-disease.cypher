// A disease's names and ids, and the groups that it belongs to
// $phenotype: "OMIM:154700"
MATCH (given:Phenotype|Disease {id: $phenotype})
OPTIONAL MATCH (d:Disease {id: coalesce(given.mondo, given.id)})
RETURN given.id AS id, coalesce(d.name, given.name) AS name, d.synonyms AS synonyms,
  COLLECT { MATCH (twin:Phenotype {mondo: coalesce(given.mondo, given.id)}) WHERE twin <> given RETURN twin.id AS id
            UNION WITH d WHERE d <> given RETURN d.id AS id } AS other_ids,
  COLLECT { MATCH (d)-[:IS_A]->(parent:Disease) RETURN parent {.id, .name} ORDER BY parent.subtypes } AS parents
