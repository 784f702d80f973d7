// A disease's HPO terms, the most frequent first
// $phenotype: "OMIM:154700"
WITH head(COLLECT { MATCH (r:Release) WHERE r.name IS NOT NULL AND r.annotations IS NOT NULL
                    RETURN r.name ORDER BY r.date DESC, r.loaded DESC }) AS newest
MATCH (:Phenotype {id: $phenotype})-[h:HAS_TERM]->(t:Term) WHERE h.releases IS NULL OR newest IN h.releases
RETURN t.id AS id, t.name AS name, h.frequency AS frequency
ORDER BY coalesce(frequency, 0) DESC, id
