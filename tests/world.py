"""A small made-up world, as the files that a user would load.

Its genes fall into six families that interact within themselves. Each family has its own HPO terms and diseases, and
each release finds more of its genes. Gene FAMA1 has Entrez id 101, and its disease is OMIM:600101.
"""

import itertools
import random

FAMILIES = "ABCDEF"
SIZE = 12
ODD_NAME = "=1+1 <b>x</b> Smith's \"type 2\", 5'-form"
RELEASES = {"2020-01-01": 4, "2022-01-01": 6, "2024-01-01": 8}  # how many genes of each family have their disease
OLD, MIDDLE, NEW = RELEASES
TWIN = "ORPHA:101"  # of OMIM:600101; it has the gene FAMA9 instead
WITHOUT_EVIDENCE = "OMIM:699999"
GENES = {f"FAM{letter}{k}": 100 * (f + 1) + k for f, letter in enumerate(FAMILIES) for k in range(1, SIZE + 1)}


def table(*rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def term(family, k):
    return f"HP:90{family:02}{k:03}"


def genes():
    rows = [
        (f"HGNC:{n}", symbol, f"family gene {n}", "protein-coding gene", "Approved", f"OLD{n}", "", n)
        for symbol, n in GENES.items()
    ]
    rows += [("HGNC:901", "LONER", "alone", "protein-coding gene", "Approved", "", "SHARED", 901)]
    rows += [("HGNC:902", "ABSENT", "in no network", "non-coding RNA", "Approved", "", "SHARED", 902)]
    # What a table's other columns could be mistaken for.
    traps = {1: ("FIRST", "YES|UP|GEN"), 2: ("SECOND", "T"), 903: ("SET", ""), 904: ("AR", "")}
    rows += [(f"HGNC:{n}", symbol, "", "other", "Approved", "", aliases, n) for n, (symbol, aliases) in traps.items()]
    header = ("hgnc_id", "symbol", "name", "locus_group", "status", "prev_symbol", "alias_symbol", "entrez_id")
    return table(("ensembl_gene_id", *header), *((f"ENSG{row[-1]:011}", *row) for row in rows))


def interactions(seed=0):
    chance = random.Random(seed)
    pairs = [
        (a, b)
        for a, b in itertools.combinations(GENES.values(), 2)
        if chance.random() < (0.5 if a // 100 == b // 100 else 0.01)
    ]
    pairs += [(101, 102), (901, 901)]
    return table(
        ("entrez_a", "entrez_b", "weight"), *((a, b, round(chance.uniform(0.3, 1), 3)) for a, b in dict.fromkeys(pairs))
    )


def ontology(date):
    terms = [
        ("HP:0000001", "All", None),
        ("HP:0000118", "Phenotypic abnormality", "HP:0000001"),
        ("HP:9099000", "Unique sign", "HP:0000118"),
    ]
    for f, letter in enumerate(FAMILIES, start=1):
        terms += [(term(f, k), f"Sign {letter}{k}", term(f, 0) if k else "HP:0000118") for k in range(SIZE + 3)]
    stanzas = [
        f"[Term]\nid: {id_}\nname: {name}\n" + (f"is_a: {parent}\n" if parent else "") for id_, name, parent in terms
    ]
    stanzas.append(f"[Term]\nid: HP:9098000\nname: obsolete sign\nis_obsolete: true\nreplaced_by: {term(1, 1)}\n")
    return f"format-version: 1.2\ndata-version: hp/releases/{date}\n\n" + "\n".join(stanzas)


def annotations(date):
    """A release describes the diseases whose genes it knows, and one more of each family."""
    rows = [(TWIN, "Disease A1", "", term(1, k), "", "P") for k in (1, 2)]
    rows += [(WITHOUT_EVIDENCE, "Unlike any other", "", "HP:9099000", "", "P")]
    for (f, letter), k in itertools.product(enumerate(FAMILIES, start=1), range(1, RELEASES[date] + 2)):
        name = ODD_NAME if (letter, k) == ("A", 3) else f"Disease {letter}{k}"
        rows += [
            (f"OMIM:{600000 + 100 * f + k}", name, "", term(f, k + step), f"{3 - step}/3", "P") for step in range(3)
        ]
    return f"#version: {date}\n" + table(
        ("database_id", "disease_name", "qualifier", "hpo_id", "frequency", "aspect"), *rows
    )


def pairs(date):
    known = {(n, f"OMIM:{600000 + n}") for n in GENES.values() if n % 100 <= RELEASES[date]}
    retracted = {(612, "OMIM:600101")} if date == OLD else set()
    return known | retracted | {(109, TWIN)}


def write(folder):
    """Write the files and their DATASET.toml, and return its path."""
    files = {
        "genes.tsv": genes(),
        "network.tsv": interactions(),
        "mondo.tsv": table(
            ("subject_id", "predicate_id", "object_id"),
            *(("MONDO:9000001", "skos:exactMatch", other) for other in ("OMIM:600101", "Orphanet:101")),
        ),
        "positions.tsv": table(
            ("symbol", "chromosome", "start", "end"),
            *((s, 1 + n % 2, n * 1000, n * 1000 + 500) for s, n in GENES.items()),
        ),
        "pathways.gmt": table(*((f"Pathway {x}", "na", *(s for s in GENES if s[3] == x)) for x in FAMILIES)),
    }
    entries = [
        ("genes", "genes.tsv", ""),
        ("mappings", "mondo.tsv", ""),
        ("interactions", "network.tsv", 'network = "ppi"'),
    ]
    entries += [("positions", "positions.tsv", ""), ("functions", "pathways.gmt", "")]
    for date in (MIDDLE, NEW, OLD):
        files |= {f"hp-{date}.obo": ontology(date), f"{date}.hpoa": annotations(date)}
        files[f"pairs-{date}.tsv"] = table(("entrez_id", "disease_id"), *sorted(pairs(date)))
        entries += [("ontology", f"hp-{date}.obo", ""), ("annotations", f"{date}.hpoa", f"release = {date}")]
        entries += [("associations", f"pairs-{date}.tsv", f"release = {date}")]
    files["DATASET.toml"] = "".join(f'[[{kind}]]\nfile = "{file}"\n{more}\n' for kind, file, more in entries)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder / "DATASET.toml"


GROUP, COMMON = "MONDO:9000100", "MONDO:9000200"  # of family B's diseases; and one that has only leads from GWAS
LEADS = ("FAMC10", "FAMD10", "FAME10", "FAMF10", "FAMB1")


def mondo():
    """Disease A1 has no subtypes. The common disease has one, which has no data."""
    terms = [
        ("MONDO:9000000", "disease", None, ()),
        ("MONDO:0005583", "non-human animal disease", "MONDO:9000000", ()),
        ("MONDO:9000002", "Bjørn-Müller syndrome, dog", "MONDO:0005583", ()),
        (
            "MONDO:9000001",
            "Alder disease",
            None,
            ('synonym: "ADX" EXACT ABBREVIATION []', 'synonym: "alder pox" RELATED []'),
        ),
        (GROUP, "Bjørn-Müller syndrome", None, ('synonym: "hemolytic tumor" EXACT []', 'synonym: "BMS" EXACT []')),
        (COMMON, "Crane disease", "MONDO:9000000", ('synonym: "BMS" EXACT []',)),
        ("MONDO:9000201", "ileal Crane disease", COMMON, ()),
        ("MONDO:9000300", "obsolete Crane's", None, ("is_obsolete: true", f"replaced_by: {COMMON}")),
    ]
    for k in range(1, 9):
        same = f'xref: OMIM:{600200 + k} {{source="MONDO:equivalentTo"}}'
        terms.append((f"MONDO:900010{k}", f"Bjørn-Müller syndrome {k}", GROUP, (same,)))
    stanzas = (
        "\n".join(["[Term]", f"id: {id_}", f"name: {name}", *([f"is_a: {parent}"] if parent else []), *more])
        for id_, name, parent, more in terms
    )
    return "format-version: 1.2\ndata-version: releases/2024-02-01\n\n" + "\n\n".join(stanzas) + "\n"


def gwas_catalog():
    """Two studies of the common disease, and rows that must not count."""
    header = (
        "PUBMEDID",
        "DATE",
        "DISEASE/TRAIT",
        "REGION",
        "REPORTED GENE(S)",
        "MAPPED_GENE",
        "P-VALUE",
        "MAPPED_TRAIT",
    )
    uri = "http://purl.obolibrary.org/obo/MONDO_9000200"
    rows = [(1, "2015-05-05", "Crane's disease", "1p1", "FAMA1", gene, "1E-9", "gut disease", uri) for gene in LEADS]
    rows += [
        (2, "2023-03-03", "Crane's disease", "1p2", "NR", gene, "2E-12", "", "") for gene in (*LEADS[:4], "FAMA12")
    ]
    rows += [
        (3, "2015-01-01", "Crane's disease", "2p1", "NR", "FAMA2", "1E-6", "Crane disease", uri),
        (4, "2015-01-01", "Height", "2p1", "NR", "FAMA3", "1E-30", "body height", "EFO_1"),
        (5, "2015-01-01", "Drug response", "2p1", "NR", "FAMA4", "1E-30", "response, Crane disease", f"GO_1, {uri}"),
    ]
    return table((*header, "MAPPED_TRAIT_URI"), *rows)


COURSE = {
    "HP:0000006": "Autosomal dominant inheritance",
    "HP:0000007": "Autosomal recessive inheritance",
    "HP:0001417": "X-linked inheritance",
    "HP:0001419": "X-linked recessive inheritance",
    "HP:0003593": "Infantile onset",
    "HP:0011463": "Childhood onset",
    "HP:0003584": "Late onset",
}


def stanzas(names):
    """More terms for an ontology."""
    return "".join(f"\n[Term]\nid: {id_}\nname: {name}\n" for id_, name in names.items())


def vcf(samples, *records, header=None):
    """Each record is REF, ALT, FILTER, INFO and the genotypes. By default the header is VEP's."""
    fields = "Allele|Consequence|SYMBOL|BIOTYPE|HGVSp|gnomADe_AF"
    header = (
        [f'##INFO=<ID=CSQ,Number=.,Type=String,Description="From VEP. Format: {fields}">'] if header is None else header
    )
    rows = [
        (1, 100 * number, ".", ref, alt, 50, failed, info, "GT", *calls)
        for number, (ref, alt, failed, info, *calls) in enumerate(records, start=1)
    ]
    columns = ("#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT", *samples)
    return "\n".join(["##fileformat=VCFv4.2", *header, table(columns, *rows)])
