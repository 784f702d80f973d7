// Genes, diseases and HPO terms by name, symbol or alias
// $text: "loeys dietz"
// $top = 10
// Only letters and digits reach Lucene, so no text can be read as its syntax.
WITH reduce(kept = '', c IN split(toLower($text), '') | kept + CASE WHEN c =~ '[\\p{L}\\p{N}]' THEN c ELSE ' ' END) AS kept
WITH [word IN split(kept, ' ') WHERE word <> ''][..20] AS words WHERE size(words) > 0
WITH reduce(all = '', word IN words | all + ' +(' + word + '^4 ' + word + '*)') AS wanted
UNWIND ['genekg_names'] + COLLECT { MATCH (:GenekgOntology {name: 'MONDO'}) RETURN 'genekg_diseases' } AS names
CALL db.index.fulltext.queryNodes(names, wanted, {limit: 200})
YIELD node, score
RETURN labels(node)[0] AS kind, node.id AS id, node.symbol AS symbol, node.name AS name
ORDER BY coalesce(toLower(node.symbol) = toLower($text), false) DESC, score DESC, id LIMIT $top
