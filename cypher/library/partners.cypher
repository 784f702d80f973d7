// A gene's strongest interactions, and how many diseases each partner has
// $gene: "FBN1"
// $top = 10
MATCH (g:Gene {symbol: $gene})-[i:INTERACTS_WITH]-(partner:Gene) WHERE partner <> g AND EXISTS { (:Network {name: i.network}) }
WITH partner, i ORDER BY i.weight DESC, partner.symbol LIMIT $top
RETURN partner.symbol AS symbol, i.network AS network, i.weight AS weight,
  COUNT { (partner)-[a:ASSOCIATED_WITH WHERE coalesce(a.current, true)]->() } AS diseases
