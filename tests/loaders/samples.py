"""A made-up file in each format, with the values that it holds. `→` is a tab."""

from typing import NamedTuple

from tests.loaders.readers import A, B, C, D, X, Y, Z


class Sample(NamedTuple):
    kind: str
    text: str
    expected: list


SAMPLES = {}


def sample(name, kind, expected, *lines):
    SAMPLES[name] = Sample(kind, "".join(f"{line}\n" for line in lines).replace("→", "\t"), expected)


def mitab(first, second, taxon=9606, score="-"):
    return f"{first}→{second}→-→-→-→-→-→-→-→taxid:9606(human)→taxid:{taxon}→-→-→-→{score}"


def gaf(accession, qualifier, term):
    return f"UniProtKB→{accession}→→{qualifier}→{term}→PMID:1→IDA→→F→→→protein→taxon:9606→20200101→Lab→→"


def proteins(first, second):
    return f"9606.ENSP0000090000{first} 9606.ENSP0000090000{second}"


T1, T2, T3 = (f"HP:900000{number}" for number in (1, 2, 3))
LISTED = [{A: 1, B: 1, C: 1}]
WEIGHTED = [{A: 1.5, B: 2.25, C: 0.5}]
NAMED = [(A, "AAA1"), (B, "BBB2"), (C, "CCC3")]
TITLED = [(X, "Blue toe syndrome"), (Y, "Blue ear 1"), (Z, "Blue ear 2")]
PLACED = [(A, "1", 15001, 25000), (B, "X", 1200300, 1200900), (C, "17", 501, 900)]
EDGES = [(A, B, 1), (A, C, 1), (C, D, 1)]
SCORED = [(A, B, 0.9), (A, C, 0.45), (C, D, 0.75)]
SIMILAR = [(X, Y, 0.5), (X, Z, 0.25), (Y, Z, 0.75)]
LINKED = [(A, X, "unspecified", 1), (B, Y, "unspecified", 1), (C, Y, "unspecified", 1)]
MARKED = [(A, X, "established", 1), (B, Y, "susceptibility", 1), (C, Z, "provisional", 1)]
GRADED = [MARKED[0], (B, Y, "unsupported", 1), MARKED[2]]
FUNCTIONS = [(A, "GO:9000001"), (B, "GO:9000001"), (C, "GO:9000002")]

# fmt: off
sample("list.txt", "gene sets", LISTED, "AAA1", "BBB2", "CCC3")
sample("list.csv", "gene sets", LISTED, "gene", "AAA1", "BBB2", "CCC3")
sample("entrez_list.txt", "gene sets", LISTED, "9001", "9002", "9003")
sample("weights.tsv", "gene sets", WEIGHTED, "AAA1→1.5", "BBB2→2.25", "CCC3→0.5")
sample("weights.csv", "gene sets", WEIGHTED, "gene,weight", "AAA1,1.5", "BBB2,2.25", "CCC3,0.5")
sample("sets.csv", "gene sets", [{A: 1, B: 1}, {C: 1}], "set,entrez_id", "up,9001", "up,9002", "down,9003")
sample("sets.gmt", "gene sets", [{A: 1, B: 1}, {C: 1, D: 1}], "up→raised→AAA1→BBB2", "down→lowered→CCC3→DDD4")
sample("limma.tsv", "gene sets", [{A: 5.5, B: 4.25, D: 4.25}],
       "Gene.symbol→logFC→t→P.Value→adj.P.Val",
       "AAA1→1.5→5.5→0.0001→0.001", "BBB2///DDD4→-0.75→-4.25→0.002→0.01", "CCC3→0.1→0.5→0.04→0.6")
sample("deseq2.csv", "gene sets", [{A: 5.5, B: 4.25}],
       ",baseMean,log2FoldChange,stat,pvalue,padj", "ENSG00000900001.3,1500.5,1.5,5.5,1e-08,2e-06",
       "ENSG00000900002.1,20.25,-0.75,-4.25,0.002,0.01", "ENSG00000900003.9,0.5,0.1,0.5,0.04,NA")
sample("gwas.tsv", "gene sets", [{A: 1, B: 1, C: 1}],
       "DATE→DISEASE/TRAIT→REPORTED GENE(S)→MAPPED_GENE→P-VALUE", "2020-01-15→Toe length→AAA1, BBB2→AAA1→2E-9",
       "2020-02-16→Toe length→NR→CCC3→1E-12", "2020-03-17→Toe length→DDD4→DDD4→3E-6")
sample("amp_genes.tsv", "gene sets", LISTED,
       "cytoband→1p36→2q11→3p21→", "q value→1e-08→0.02→0.4→", "residual q value→1e-08→0.02→0.4→",
       "wide peak boundaries→chr1:1-900→chr2:1-900→chr3:1-900→", "genes in wide peak→AAA1→[BBB2]→DDD4→",
       "→CCC3→→→")

sample("genes.csv", "genes", NAMED, "entrez_id,symbol", "9001,AAA1", "9002,BBB2", "9003,CCC3")
sample("hgnc.tsv", "genes", NAMED,
       "hgnc_id→symbol→name→status→prev_symbol→entrez_id", 'HGNC:1→AAA1→first gene→Approved→"OLDA|ONCE"→9001',
       "HGNC:2→BBB2→second gene→Approved→→9002", "HGNC:3→CCC3→third gene→Approved→→9003",
       "HGNC:4→GONE→no gene→Entry Withdrawn→→")
sample("gene_info.tsv", "genes", NAMED,
       "#tax_id→GeneID→Symbol→Synonyms→dbXrefs", "9606→9001→AAA1→-→MIM:900101|HGNC:HGNC:1", "9606→9002→BBB2→B1|B2→-",
       "9606→9003→CCC3→-→-", "10090→9004→Ddd4→-→-")
sample("inter_gene.txt", "genes", [("HPRD:09001", "AAA1"), ("HPRD:09002", "BBB2")],
       "1→09001→P90001→NP_900001.1→AAA1", "2→09002→P90002→NP_900002.1→BBB2")

sample("phenotypes.csv", "phenotypes", TITLED,
       "mim,name", "900201,Blue toe syndrome", "900202,Blue ear 1", "900203,Blue ear 2")
sample("phenotypes.tsv", "phenotypes", TITLED, "900201→Blue toe syndrome", "900202→Blue ear 1", "900203→Blue ear 2")
sample("inter_phenotype.txt", "phenotypes", TITLED,
       "1→900201→Blue toe syndrome", "2→900202→Blue ear 1", "3→900203→Blue ear 2")
sample("mimTitles.txt", "phenotypes", TITLED,
       "# Prefix→MIM Number→Preferred Title; symbol", "Asterisk→900101→GENE A", "Number Sign→900201→Blue toe syndrome",
       "Percent→900202→Blue ear 1", "NULL→900203→Blue ear 2", "Caret→900204→MOVED TO 900203")

sample("protein.info.tsv", "mappings", [(A, "ENSEMBL:ENSP00000900011"), (B, "ENSEMBL:ENSP00000900012")],
       "#string_protein_id→preferred_name→protein_size", "9606.ENSP00000900011→OLDA→180",
       "9606.ENSP00000900012→BBB2→1270")
sample("protein.aliases.txt", "mappings", [(A, "ENSEMBL:ENSP00000900011")],
       "#string_protein_id→alias→source", "9606.ENSP00000900011→9001→Ensembl_HGNC_entrez_id",
       "9606.ENSP00000900011→9002→Ensembl_other")
sample("mim2gene.txt", "mappings", [(A, "OMIM:900111")],
       "# Generated: 2020-01-15", "# MIM Number→MIM Entry Type (see FAQ)→Entrez Gene ID (NCBI)→Approved Gene Symbol",
       "900111→gene→9001→AAA1", "900201→phenotype→→")
sample("hprd_mappings.txt", "mappings", [(A, "HPRD:09011")], "09011→AAA1→NM_900001.1→NP_900001.1→9001→900101→P90001→A")
sample("mondo.sssom.tsv", "mappings", [(X, "MONDO:9000001"), ("ORPHA:90", "MONDO:9000001")],
       "subject_id→predicate_id→object_id", "MONDO:9000001→skos:exactMatch→OMIM:900201",
       "MONDO:9000001→skos:exactMatch→Orphanet:90", "MONDO:9000002→skos:broadMatch→OMIM:900202")
sample("mondo.obo", "mappings", [(X, "MONDO:9000001"), ("ORPHA:90", "MONDO:9000001")],
       "format-version: 1.2", "", "[Term]", "id: MONDO:9000001", 'xref: OMIM:900201 {source="MONDO:equivalentTo"}',
       'xref: Orphanet:90 {source="OMIM:900201", source="MONDO:equivalentTo"}',
       'xref: OMIM:900202 {source="MONDO:relatedTo"}', 'xref: DOID:1 {source="MONDO:equivalentTo"}')

sample("positions.csv", "positions", PLACED,
       "symbol,chromosome,start,end", "AAA1,1,15001,25000", "BBB2,X,1200300,1200900", "CCC3,17,501,900",
       "DDD4,HG1_PATCH,1,9")
sample("gencode.gtf", "positions", PLACED[:2], "##provider: GENCODE",
       'chr1→HAVANA→gene→15001→25000→.→+→.→gene_id "ENSG00000900001.3"; gene_name "AAA1";',
       'chr1→HAVANA→exon→15001→15100→.→+→.→gene_id "ENSG00000900001.3"; gene_name "AAA1";',
       'chr1→HAVANA→gene→5→9→.→+→.→gene_id "ENSG00000999999.1"; gene_name "OLDA";',
       'chrX→HAVANA→gene→1200300→1200900→.→-→.→gene_id "ENSG00000999998.1"; gene_name "BBB2";')
sample("genes.gff3", "positions", PLACED[:1], "##gff-version 3", "1→Lab→gene→15001→25000→.→+→.→ID=g1;Name=AAA1")
sample("genes.bed", "positions", PLACED, "chr1→15000→25000→AAA1", "chrX→1200299→1200900→BBB2", "chr17→500→900→CCC3")

sample("edges.csv", "interactions", SCORED,
       "gene_a,gene_b,weight", "AAA1,BBB2,0.9", "CCC3,AAA1,0.45", "CCC3,DDD4,0.75")
sample("entrez_edges.csv", "interactions", EDGES, "entrez1,entrez2", "9001,9002", "9003,9001", "9003,9004")
sample("edges.tsv", "interactions", SCORED, "AAA1→BBB2→0.9", "CCC3→AAA1→0.45", "CCC3→DDD4→0.75")
sample("pairs.tsv", "interactions", EDGES, "AAA1→BBB2", "CCC3→AAA1", "CCC3→DDD4")
sample("pairs.txt", "interactions", EDGES, "9001 9002", "9003 9001", "9003 9004")
sample("network.sif", "interactions", EDGES, "AAA1 pp BBB2 CCC3", "CCC3 pp DDD4")
sample("protein.links.txt", "interactions", SCORED,
       "protein1 protein2 combined_score", f"{proteins(1, 2)} 900", f"{proteins(1, 3)} 450", f"{proteins(2, 1)} 900",
       f"{proteins(3, 4)} 750")
sample("protein.links.full.txt", "interactions", SCORED,
       "protein1 protein2 cooccurence experiments experiments_transferred textmining combined_score",
       f"{proteins(1, 2)} 0 800 0 520 900", f"{proteins(1, 3)} 0 0 0 450 450", f"{proteins(3, 4)} 0 500 500 80 750")
sample("biogrid.tab3.txt", "interactions", [(A, B, 1)],
       "#BioGRID Interaction ID→Entrez Gene Interactor A→Entrez Gene Interactor B→Experimental System Type→"
       "Organism ID Interactor A→Organism ID Interactor B",
       "1→9001→9002→physical→9606→9606", "2→9001→9003→genetic→9606→9606", "3→9001→999→physical→9606→10090")
sample("mitab.txt", "interactions", [(A, B, 1), (A, C, 1)],
       mitab("uniprotkb:P90001-2", "entrez gene/locuslink:9002"), mitab("uniprotkb:P90001", "uniprotkb:P90003"),
       mitab("uniprotkb:P90001", "biogrid:999"), mitab("uniprotkb:P90001", "uniprotkb:P90004", taxon=10090))
sample("hprd.txt", "interactions", [(A, B, 1), (C, D, 1)],
       "AAA1→09001→NP_1.1→-→09002→NP_2.1→in vivo;yeast 2-hybrid→123", "CCC3→09003→NP_3.1→DDD4→09004→NP_4.1→in vitro→4")

sample("similarity.csv", "similarity", SIMILAR,
       "mim_a,mim_b,similarity", "900201,900202,0.5", "900203,900201,0.25", "900202,900203,0.75")
sample("similarity.tsv", "similarity", SIMILAR, "900201→900202→0.5", "900203→900201→0.25", "900202→900203→0.75")
sample("similarity.sif", "similarity", SIMILAR,
       "MIM900201→0.5→MIM900202", "MIM900203→0.25→MIM900201", "MIM900202→0.75→MIM900203")
sample("mimminer.txt", "similarity", SIMILAR, "900201→1.0→0.5→0.25", "900202→0.5→1.0→0.75", "900203→0.25→0.75→1.0")

sample("associations.csv", "associations", LINKED, "mim,symbol", "900201,AAA1", "900202,BBB2", "900202,CCC3")
sample("associations.tsv", "associations", LINKED, "AAA1→OMIM:900201", "BBB2→OMIM:900202", "CCC3→OMIM:900202")
sample("morbidmap.tsv", "associations", MARKED,
       "# Phenotype→Gene Symbols→MIM Number→Cyto Location", "Blue toe syndrome, 900201 (3)→AAA1, OLDA→900101→1p36",
       "{Blue ear 1}, 900202 (3)→BBB2→900102→2q11", "?Blue ear 2, 900203 (3)→CCC3→900103→3p21")
sample("morbidmap.txt", "associations", MARKED,
       "Blue toe syndrome, 900201 (3)  |AAA1, OLDA|900101|1p36", "{Blue ear 1}, 900202 (3)|BBB2|900102|2q11",
       "?Blue ear 2, 900203 (3)|CCC3|900103|3p21")
for name, symbol in (("genemap2_2018.txt", "Approved Symbol"), ("genemap2.txt", "Approved Gene Symbol")):
    sample(name, "associations", [(A, X, "established", 1), (A, Y, "susceptibility", 1)],
           "# Generated: 2020-01-15", f"# Chromosome→MIM Number→{symbol}→Entrez Gene ID→Phenotypes",
           "chr1→900101→AAA1→9001→Blue toe, 900201 (3), Autosomal dominant; {Blue ear 1}, 900202 (3)",
           "chr2→900102→BBB2→9002→", "# The end")
sample("mim2gene_medgen.txt", "associations", MARKED,
       "#MIM number→GeneID→type→Source→MedGenCUI→Comment", "900101→9001→gene→-→-→-",
       "900201→9001→phenotype→ GeneMap→C1→-", "900202→9002→phenotype→ GeneMap→C2→susceptibility",
       "900203→9003→phenotype→ GeneMap→C3→question", "900204→-→phenotype→-→C4→-")
sample("genes_to_disease.tsv", "associations", MARKED[:2],
       "ncbi_gene_id→gene_symbol→association_type→disease_id→source", "NCBIGene:9001→AAA1→MENDELIAN→OMIM:900201→x",
       "NCBIGene:9002→BBB2→POLYGENIC→OMIM:900202→x")
sample("hpo_genes_2020.txt", "associations", LINKED[:1],
       "#Format: HPO-id<tab>HPO label<tab>entrez-gene-id<tab>entrez-gene-symbol<tab>Info<tab>G-D source<tab>"
       "disease-ID for link", f"{T1}→Blue toe→9001→AAA1→→mim2gene→{X}", f"{T2}→Blue ear→9001→AAA1→→mim2gene→{X}")
sample("hpo_genes_2024.txt", "associations", LINKED[:1],
       "hpo_id→hpo_name→ncbi_gene_id→gene_symbol→disease_id", f"{T1}→Blue toe→9001→AAA1→{X}")
sample("hpo_genes_2025.txt", "associations", LINKED[:1],
       "ncbi_gene_id→gene_symbol→hpo_id→hpo_name→frequency→disease_id", f"9001→AAA1→{T1}→Blue toe→-→{X}")
sample("gencc.tsv", "associations", GRADED,
       "uuid→gene_curie→gene_symbol→disease_curie→disease_original_curie→classification_title",
       f"u1→HGNC:1→AAA1→MONDO:9000001→{X}→Definitive", f"u2→HGNC:2→BBB2→MONDO:9000002→{Y}→Refuted Evidence",
       f"u3→HGNC:3→CCC3→MONDO:9000003→{Z}→Limited")
sample("clingen.txt", "associations", [(A, "MONDO:9000001", "established", 1), (B, "MONDO:9000002", "unsupported", 1)],
       '"CLINGEN GENE DISEASE VALIDITY CURATIONS","","","",""', '"FILE CREATED: 2020-01-15","","","",""',
       '"++++++","++++++","++++++","++++++","++++++"',
       '"GENE SYMBOL","GENE ID (HGNC)","DISEASE LABEL","DISEASE ID (MONDO)","CLASSIFICATION"',
       '"++++++","++++++","++++++","++++++","++++++"', '"AAA1","HGNC:1","Blue toe","MONDO:9000001","Strong"',
       '"BBB2","HGNC:2","Blue ear","MONDO:9000002","Disputed"')
sample("g2p.txt", "associations", GRADED,
       "g2p id,gene symbol,gene mim,hgnc id,disease name,disease mim,disease MONDO,allelic requirement,confidence",
       "G2P1,AAA1,900101,1,Toe,900201,,biallelic,definitive", "G2P2,BBB2,900102,2,Ear,900202,,biallelic,refuted",
       "G2P3,CCC3,900103,3,Ear,900203,,biallelic,limited", "G2P4,DDD4,900104,4,Nose,,,biallelic,strong")
sample("panelapp.tsv", "associations", [(A, "OMIM:600201", "established", 1), (B, "OMIM:600202", "unsupported", 1)],
       "Entity type→Gene Symbol→Level4→Phenotypes→Omim→GEL_Status→HGNC",
       "gene→AAA1→Toes→Blue toe, OMIM:600201→900101→3→HGNC:1", "gene→BBB2→Toes→Blue ear 1, 600202→900102→1→HGNC:2",
       "gene→CCC3→Toes→Toes of any colour→900103→3→HGNC:3")
sample("graded.tsv", "associations", GRADED,
       "symbol→mim→confidence", "AAA1→900201→Green", "BBB2→900202→Red", "CCC3→900203→Amber")
sample("en_product6.xml", "associations", [(A, "ORPHA:90", "established", 1)],
       '<?xml version="1.0" encoding="UTF-8"?>', '<JDBOR date="2020-01-15 07:00:00"><Disorder>',
       "<OrphaCode>90</OrphaCode><Name>Blue toe</Name><DisorderGeneAssociation><Gene><Symbol>AAA1</Symbol></Gene>",
       "<DisorderGeneAssociationType><Name>Disease-causing mutation</Name></DisorderGeneAssociationType>",
       "</DisorderGeneAssociation></Disorder></JDBOR>")

sample("annotations.csv", "annotations", [(X, T1, 0.5), (X, T2, 0.25), (Y, T1, 1)],
       "disease_id,hpo_id,frequency", f"{X},{T1},0.5", f"{X},{T2},0.25", f"{Y},{T1},1")
sample("phenotype.hpoa", "annotations", [(X, T1, 0.75), (Y, T1, 0.895)],
       "#version: 2020-01-15",
       "database_id→disease_name→qualifier→hpo_id→frequency→aspect", f"{X}→Blue toe→→{T1}→3/4→P",
       f"{X}→Blue toe→NOT→{T2}→→P", f"{X}→Blue toe→→{T3}→0/4→P", f"{Y}→Blue ear→→{T1}→HP:0040281→P",
       f"{Y}→Blue ear→→{T2}→HP:0040285→P")
sample("hp.obo", "ontology", [(T1, "All", []), (T2, "Blue toe", [T1])],
       "data-version: hp/releases/2020-01-15", "", "[Term]", f"id: {T1}", "name: All", "", "[Term]", f"id: {T2}",
       "name: Blue toe", 'synonym: "Azure toe" EXACT []', f"is_a: {T1} ! All")

sample("functions.csv", "functions", FUNCTIONS,
       "gene,function", "AAA1,GO:9000001", "BBB2,GO:9000001", "CCC3,GO:9000002")
sample("goa.gaf", "functions", FUNCTIONS,
       "!gaf-version: 2.2", gaf("P90001", "enables", "GO:9000001"), gaf("P90002", "", "GO:9000001"),
       gaf("P90003", "enables", "GO:9000002"), gaf("P90004", "NOT|enables", "GO:9000002"))
sample("gene2go.txt", "functions", FUNCTIONS[:1],
       "#tax_id→GeneID→GO_ID→Evidence→Qualifier", "9606→9001→GO:9000001→IDA→enables",
       "9606→9002→GO:9000001→IDA→NOT enables", "10090→9003→GO:9000001→IDA→enables")
sample("pathways.gmt", "functions", [(A, "R-HSA-1"), (B, "R-HSA-1"), (C, "R-HSA-2")],
       "Toe growth→R-HSA-1→AAA1→BBB2", "Ear growth→R-HSA-2→CCC3")

sample("gene2pubmed", "literature", [(A, 11), (B, 11), (B, 12)],
       "#tax_id→GeneID→PubMed_ID", "9606→9001→11", "9606→9002→11", "10090→9003→11", "9606→9002→12")

sample("cases.csv", "cases", [("p1", A, [T1, T2]), ("p2", B, [T3]), ("p3", C, [T1])],
       "case_id,causal_entrez,hpo_terms", f'p1,9001,"{T1},{T2}"', f"p2,9002,{T3}", f"p3,9003,{T1}")
sample("patient.json", "phenopacket", [[T1], [T2]],
       f'{{"id": "p1", "phenotypicFeatures": [{{"type": {{"id": "{T1}", "label": "Blue toe"}}}},',
       f'{{"type": {{"id": "{T2}", "label": "Blue ear"}}, "excluded": true}}]}}')
# fmt: on
