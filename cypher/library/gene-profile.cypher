// A gene's constraint, expression by tissue and mouse phenotypes, each number with its name
// $gene: "FBN1"
MATCH (g:Gene {symbol: $gene}), (profile:GenekgProfile) WHERE profile.columns IS NOT NULL
UNWIND range(0, size(profile.columns) - 1) AS at
WITH profile.name AS profile, profile.columns[at] AS measure, g[profile.name][at] AS value
WHERE value IS NOT NULL AND (profile <> 'mouse' OR value > 0)
OPTIONAL MATCH (term:Function {id: measure})
RETURN profile, coalesce(term.name, measure) AS measure, value
ORDER BY profile, value DESC, measure
