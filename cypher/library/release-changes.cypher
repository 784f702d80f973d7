// The associations gained and lost between two releases
// $old: "2024-03-06"
// $new: "2025-01-16"
MATCH (g)-[a:ASSOCIATED_WITH]->(p) WHERE a.since IS NOT NULL AND ($old IN a.releases) <> ($new IN a.releases)
WITH g, p, collect($new IN a.releases) AS gained WHERE size(gained) = 1
RETURN CASE WHEN gained[0] THEN 'gained' ELSE 'lost' END AS change, g.symbol AS symbol, p.id AS phenotype, p.name AS name
ORDER BY change, symbol, phenotype
