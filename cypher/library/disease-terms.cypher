// A disease's HPO terms, the most frequent first
// $phenotype: "OMIM:154700"
WITH head(COLLECT { MATCH (r:Release) WHERE r.name IS NOT NULL AND r.annotations IS NOT NULL
                    RETURN r.name ORDER BY r.date DESC, r.loaded DESC }) AS newest
MATCH (disease:Phenotype|Disease {id: $phenotype})
WITH *, CASE WHEN disease:Phenotype THEN [disease]
  ELSE COLLECT { MATCH (disease)<-[:IS_A*0..]-(:Disease)<-[:SAME_AS]-(member) RETURN DISTINCT member } END AS members
UNWIND members AS member
MATCH (member)-[h:HAS_TERM]->(t:Term) WHERE h.releases IS NULL OR newest IN h.releases
RETURN t.id AS id, t.name AS name, max(h.frequency) AS frequency
ORDER BY coalesce(frequency, 0) DESC, id
