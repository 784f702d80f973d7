// The diseases most like this one, with their genes, in each current similarity network
// $phenotype: "OMIM:154700"
// $top = 10
WITH head(COLLECT { MATCH (r:Release) WHERE r.name IS NOT NULL AND r.annotations IS NOT NULL
                    RETURN r.name ORDER BY r.date DESC, r.loaded DESC }) AS newest
MATCH (disease:Phenotype {id: $phenotype})-[s:SIMILAR_TO]-(other:Phenotype)
WHERE other <> disease AND EXISTS { (n:Network {name: s.network}) WHERE n.release IS NULL OR n.release = newest }
WITH other, s ORDER BY s.weight DESC, other.id LIMIT $top
RETURN other.id AS id, other.name AS name, s.weight AS similarity, s.network AS network,
  COLLECT { MATCH (other)<-[a:ASSOCIATED_WITH]-(g:Gene) WHERE coalesce(a.current, true) RETURN g.symbol ORDER BY g.symbol } AS genes
