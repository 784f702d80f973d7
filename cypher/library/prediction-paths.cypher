// The paths behind a prediction: from a gene, through its partners, to the disease or one like it
// $gene: "TGFBR1"
// $phenotype: "OMIM:154700"
// $top = 8
MATCH (disease:Phenotype|Disease {id: $phenotype})
WITH *, CASE WHEN disease:Phenotype THEN [disease]
  ELSE COLLECT { MATCH (disease)<-[:IS_A*0..]-(:Disease)<-[:SAME_AS]-(member) RETURN DISTINCT member } END AS members
UNWIND members AS member
WITH member AS disease
MATCH (g:Gene {symbol: $gene})
CALL (disease) {
  RETURN disease AS similar, null AS s
  UNION ALL
  MATCH (disease)-[s:SIMILAR_TO]-(similar:Phenotype) WHERE similar <> disease
  MATCH (n:Network {name: s.network})
  WITH similar, s ORDER BY coalesce(n.release, '') DESC
  RETURN similar, head(collect(s)) AS s
}
MATCH (similar)<-[a:ASSOCIATED_WITH]-(partner:Gene) WHERE coalesce(a.current, true)
OPTIONAL MATCH (g)-[i:INTERACTS_WITH]-(partner) WHERE partner <> g AND EXISTS { (:Network {name: i.network}) }
WITH * WHERE partner = g OR i IS NOT NULL
RETURN g, i, partner, a, similar, s, disease, coalesce(i.weight, 1) * coalesce(s.weight, 1) AS strength
ORDER BY strength DESC LIMIT $top
