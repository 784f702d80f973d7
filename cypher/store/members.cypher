// Relationships that list what holds them: releases, versions of an ontology, or collections of functions.

//: export
MATCH (a:«source»)-[r:«type»]->(b:«target»)
WHERE a.id IS NOT NULL AND b.id IS NOT NULL AND r.«holders» IS NOT NULL
RETURN collect([id(r), a.id, b.id, $name IN r.«holders»] + [key IN $properties | r[key]]) AS rows

//: export_held
MATCH (a:«source»)-[r:«type»]->(b:«target») WHERE r.«holders» IS NULL OR $name IN r.«holders»
RETURN collect(id(a)) AS a, collect(id(b)) AS b

//: export_annotations
MATCH (a:Phenotype)-[r:HAS_TERM]->(b:Term)
WHERE CASE WHEN r.releases IS NULL THEN $current ELSE $name IN r.releases END AND coalesce(r.aspect, 'P') = $aspect
RETURN collect(id(a)) AS a, collect(id(b)) AS b, collect(coalesce(toFloatOrNull(r.frequency), -1.0)) AS frequencies

//: export_associations
MATCH (a:Gene)-[r:ASSOCIATED_WITH]->(b:Phenotype)
RETURN collect([id(a), id(b), coalesce(toFloatOrNull(r.weight), 1.0), coalesce(toStringOrNull(r.kind), 'unspecified'),
  coalesce(toBooleanOrNull(r.current), true), [] + coalesce(r.releases, []), toStringOrNull(r.grade)]) AS rows

//: create
WITH COLLECT { UNWIND range(0, size($sources) - 1) AS at MATCH (n:«source» {id: $sources[at]}) RETURN n ORDER BY at } AS sources,
  COLLECT { UNWIND range(0, size($targets) - 1) AS at MATCH (n:«target» {id: $targets[at]}) RETURN n ORDER BY at } AS targets
WHERE size(sources) = size($sources) AND size(targets) = size($targets)
UNWIND range(0, size($a) - 1) AS k
WITH sources[$a[k]] AS a, targets[$b[k]] AS b, $maps[$map[k]] AS properties
CREATE (a)-[r:«type»]->(b) SET r = properties

//: join
UNWIND $ids AS id MATCH ()-[r]->() WHERE id(r) = id SET r.«holders» = r.«holders» + $name

//: leave
UNWIND $ids AS id MATCH ()-[r]->() WHERE id(r) = id
SET r.«holders» = [holder IN r.«holders» WHERE holder <> $name]
WITH r WHERE size(r.«holders») = 0 DELETE r

//: refresh_associations
// $order lists all releases, oldest first. `since` is the first release of the pair, whatever its weight was then.
// A pair that curators found against is never current, so that no query takes it for a known one.
MATCH (g:Gene)-[r:ASSOCIATED_WITH]->(p:Phenotype) WHERE r.releases IS NOT NULL
WITH g, p, collect(r) AS versions
WITH versions, head([name IN $order WHERE any(r IN versions WHERE name IN r.releases)]) AS since
WHERE since IS NOT NULL
UNWIND versions AS r
SET r.releases = [name IN $order WHERE name IN r.releases] + [name IN r.releases WHERE NOT name IN $order],
  r.since = since, r.current = any(name IN $current WHERE name IN r.releases) AND coalesce(r.kind <> 'unsupported', true)

//: export_loci
// A link that a user made has no dates, and always counts.
MATCH (a:Gene)-[r:IMPLICATED_IN]->(b:Disease)
UNWIND [] + coalesce(r.dates, r.since, '') AS date
RETURN collect(id(a)) AS a, collect(id(b)) AS b, collect(coalesce(toStringOrNull(date), '')) AS dates
