// The diseases annotated with an HPO term, with their genes
// $term: "HP:0001083"
// $top = 20
WITH head(COLLECT { MATCH (r:Release) WHERE r.name IS NOT NULL AND r.annotations IS NOT NULL
                    RETURN r.name ORDER BY r.date DESC, r.loaded DESC }) AS newest
MATCH (:Term {id: $term})<-[h:HAS_TERM]-(p:Phenotype) WHERE h.releases IS NULL OR newest IN h.releases
WITH p, h ORDER BY coalesce(h.frequency, 0) DESC, p.id LIMIT $top
RETURN p.id AS id, p.name AS name, h.frequency AS frequency,
  COLLECT { MATCH (p)<-[a:ASSOCIATED_WITH]-(g:Gene) WHERE coalesce(a.current, true) RETURN g.symbol ORDER BY g.symbol } AS genes
