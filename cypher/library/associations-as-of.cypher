// A disease's genes in one release
// $phenotype: "OMIM:114480"
// $release: "2024-03-06"
MATCH (disease:Phenotype|Disease {id: $phenotype})
WITH *, CASE WHEN disease:Phenotype THEN [disease]
  ELSE COLLECT { MATCH (disease)<-[:IS_A*0..]-(:Disease)<-[:SAME_AS]-(member) RETURN DISTINCT member } END AS members
UNWIND members AS member
MATCH (member)<-[a:ASSOCIATED_WITH]-(g:Gene) WHERE $release IN a.releases
RETURN DISTINCT g.symbol AS symbol, g.id AS id, a.kind AS kind, a.weight AS weight
ORDER BY symbol
