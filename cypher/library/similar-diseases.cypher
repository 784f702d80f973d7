// The diseases most like this one, with their genes, in each current similarity network
// $phenotype: "OMIM:154700"
// $top = 10
WITH head(COLLECT { MATCH (r:Release) WHERE r.name IS NOT NULL AND r.annotations IS NOT NULL
                    RETURN r.name ORDER BY r.date DESC, r.loaded DESC }) AS newest
MATCH (disease:Phenotype|Disease {id: $phenotype})
WITH *, CASE WHEN disease:Phenotype THEN [disease]
  ELSE COLLECT { MATCH (disease)<-[:IS_A*0..]-(:Disease)<-[:SAME_AS]-(member) RETURN DISTINCT member } END AS members
UNWIND members AS member
MATCH (member)-[s:SIMILAR_TO]-(other:Phenotype)
WHERE NOT other IN members AND EXISTS { (n:Network {name: s.network}) WHERE n.release IS NULL OR n.release = newest }
WITH other, s.network AS network, max(s.weight) AS similarity ORDER BY similarity DESC, other.id LIMIT $top
RETURN other.id AS id, other.name AS name, similarity, network,
  COLLECT { MATCH (other)<-[a:ASSOCIATED_WITH]-(g:Gene) WHERE coalesce(a.current, true) RETURN g.symbol ORDER BY g.symbol } AS genes
