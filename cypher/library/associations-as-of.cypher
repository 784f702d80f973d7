// A disease's genes in one release
// $phenotype: "OMIM:114480"
// $release: "2024-03-06"
MATCH (:Phenotype {id: $phenotype})<-[a:ASSOCIATED_WITH]-(g:Gene) WHERE $release IN a.releases
RETURN g.symbol AS symbol, g.id AS id, a.kind AS kind, a.weight AS weight
ORDER BY symbol
