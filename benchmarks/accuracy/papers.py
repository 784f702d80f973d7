"""The experiments of the two papers, on their data."""

import pandas as pd

from benchmarks.accuracy.tables import show
from benchmarks.measure import once
from kg.loaders.reading.source import Source

RCNET = ["rcnet", "rcnet-corr", "rcnet-lap"]
# rcNet's Table 2: the GWAS Catalog's name of each trait, and its phenotypes.
TRAITS = {
    "Prostate cancer": [176807],
    "Breast cancer": [113705],
    "Basal cell carcinoma": [605462, 604451],
    "Urinary bladder cancer": [109800],
    "Acute lymphoblastic leukemia (childhood)": [159555],
    "Lung cancer": [211980],
    "Lung adenocarcinoma": [211980],
    "Chronic lymphocytic leukemia": [151430],
    "Neuroblastoma (high-risk)": [600613],
    "Systemic lupus erythematosus": [152700],
    "Leprosy": [246300, 607572],
    "Type 2 diabetes": [125853],
    "Type 1 diabetes": [222100],
    "Crohn's disease": [266600],
}
STUDIES = {
    "gistic2_tcga_laml_amp_genes.conf_99.txt": 601626,
    "gistic2_tcga_laml_del_genes.conf_99.txt": 601626,
    "limma_GSE15573_rheumatoid_arthritis.tsv": 180300,
    "deseq2_GSE64810_huntington.csv.gz": 143100,
}
# Guo's Table 2: the phenotype, and the members of the module around each seed.
MODULES = {
    "RAD51": (114480, "RAD52 DMC1 BCCIP RAD54L ERCC2 ATRX C17orf28 RAD54B RAD51AP1 RAD51"),
    "NBN": (114480, "TREX1 RAD50 MRE11A H2AFX FANCD2 NBN DCLRE1C MDC1 ALG9"),
    "PSEN2": (104300, "NCSTN KCNIP4 APH1A DOCK3 APH1B ICAM5 PSENEN PSEN2 METTL2B"),
    "MAPK8IP1": (125853, "MAPK8IP3 MAP3K13 MAPK8IP2 MAP2K7 MAPK8IP1 DUSP16 FGF12 KNS2 PAX2 HPRD:15244"),
}


def protocols(graph):
    graph.leave_one_out(release="2007", method="degree")
    cost = once(lambda: graph.leave_one_out(release="2007", method=RCNET))
    print(f"\nLeave-one-out of the three rcNet methods: {cost.seconds:.1f} s")
    show("Leave-one-out", graph.leave_one_out(release="2007"))
    show("Time split", graph.time_split("2007", "2010"))
    show("10-fold", graph.cross_validate(release="2007"))
    options = {"release": "2007", "method": "guo,prince", "rank_known": True}
    show("10-fold, all genes ranked", graph.cross_validate(control="genome,random,linkage", **options))
    show("10-fold, all genes ranked, with noise", graph.cross_validate(noise=0.1, **options))


def studies(graph, folder):
    def ranks(name, phenotypes, **query):
        tables = {method: graph.rank_phenotypes(**query, method=method, release="2007", top=0) for method in RCNET}
        genes = len({fate["id"] for fate in tables["rcnet"].attrs["ids"] if fate["status"] in ("used", "renamed")})
        found = {method: table.set_index("id")["rank"] for method, table in tables.items()}
        return [
            {"study": name, "mim": str(mim), "genes": genes} | {key: found[key].get(f"OMIM:{mim}") for key in RCNET}
            for mim in phenotypes
        ]

    file = next(folder.glob("gwas_catalog*"))
    catalog = pd.read_csv(file, sep="\t", dtype=str, quoting=3)
    catalog = catalog[catalog["DISEASE/TRAIT"].isin(TRAITS)]
    for title, rows in (("to 2010", catalog[catalog["DATE ADDED TO CATALOG"] < "2011"]), ("to 2018", catalog)):
        export, options = Source(file.with_suffix(""), rows.to_csv(sep="\t", index=False).encode()), {"cutoff": 1e-5}
        found = [
            row
            for trait in TRAITS
            if trait in set(rows["DISEASE/TRAIT"])
            for row in ranks(trait, TRAITS[trait], file=export, trait=trait, hide_known=True, **options)
        ]
        show(f"The GWAS Catalog {title}", pd.DataFrame(found))
    found = [row for name, mim in STUDIES.items() for row in ranks(name, [mim], file=folder / name, hide_known=True)]
    show("Copy number and expression", pd.DataFrame(found))


def modules(graph):
    rows, genes = [], graph.store.snapshot().genes
    for seed, (phenotype, members) in MODULES.items():
        theirs = {genes.resolve(symbol).id for symbol in members.split()}
        found = graph.modules(phenotype, method="guo", release="2007", max_size=10, save=False).set_index("seed")
        ours = {genes.resolve(symbol).id for symbol in found.loc[seed, "genes"].split(",")}
        counts = {"theirs": len(members.split()), "ours": len(ours), "shared": len(ours & theirs)}
        rows.append({"seed": seed, **counts, **found.loc[seed, ["median_rank", "genes", "functions"]]})
    show("Modules", pd.DataFrame(rows))
