"""Tables in the shapes that people's tools write, filled with the small world's genes, and the sets that they hold.

`→` is a tab and `⏎` ends a line. The world has genes with the Entrez ids 1 and 2, and aliases such as YES, UP and T.
"""

from typing import NamedTuple

A, B, C, D = "FAMA1", "FAMB1", "FAMC1", "FAMD1"  # Entrez 101, 201, 301, 401


class Case(NamedTuple):
    text: str
    sets: dict  # by name, each a dictionary of symbols and weights; the only set of a file is named None
    options: dict
    says: str  # in the line on how it was read, or in a note


CASES = {}
REFUSED = {}


def written(text):
    return text.replace("→", "\t").replace("⏎", "\n").format(A=A, B=B, C=C, D=D) + "\n"


def case(name, text, sets, says="", **options):
    def weighted(genes):
        return genes if isinstance(genes, dict) else dict.fromkeys(genes, 1)

    is_several = isinstance(sets, dict) and not set(sets) <= {A, B, C, D}
    CASES[name] = Case(
        written(text), {k: weighted(v) for k, v in (sets if is_several else {None: sets}).items()}, options, says
    )


def refused(name, text, advice, **options):
    REFUSED[name] = Case(written(text), {}, options, advice)


# fmt: off
# The gene column is the one whose cells are genes.
case("annovar", "Chr→Start→End→Ref→Alt→Func.refGene→Gene.refGene⏎1→500→500→G→T→exonic→{A}⏎2→900→900→T→A→exonic→{B}",
     [A, B], "'Gene.refGene'")
case("annovar intergenic", "Chr,Start,Gene.refGene,GeneDetail.refGene⏎1,5,{A};{B},dist=3;dist=9⏎2,9,{C}\\x3b{D},.",
     [A, B, C, D])
case("annovar without header", "1→500→500→G→T→{A}⏎2→900→900→T→A→{B}", [A, B], "column 6")
case("bed", "chr1→100→200→{A}→0→+⏎chr2→300→400→{B}→0→-", [A, B])
case("vep", "## ENSEMBL VARIANT EFFECT PREDICTOR⏎## Column descriptions:⏎"
     "#Uploaded_variation→Location→Allele→Gene→Feature→CANONICAL→SYMBOL⏎"
     "rs1→1:5→T→ENSG00000000101→ENST00000000001→YES→{A}⏎rs2→2:9→T→-→-→YES→{B}", [A, B], "'Gene', or else 'SYMBOL'")
case("maf", "#version 2.4⏎Hugo_Symbol→Entrez_Gene_Id→Chromosome→t_depth⏎{A}→0→1→80⏎{B}→201→2→95", [A, B], "no weights")
case("magma", "GENE  CHR  START  STOP  NSNPS  NPARAM  N  ZSTAT  P⏎101   1  10  20  5  2  900  6.5  1e-10⏎"
     "201   2  10  20  5  2  900  2.5  0.006", {A: 6.5}, "'P' ≤ 2.5e-06", cutoff=2.5e-6)
case("hgnc numbers", "HGNC ID,note⏎101,first⏎201,second", [A, B])
case("depmap", "gene,effect⏎{A} (101),-1.5⏎{B} (201),-0.5", {A: 1.5, B: 0.5})
case("tcga", "gene_id→value⏎{A}|101→2⏎{B}|201→3", {A: 2, B: 3})
case("row names of R", '"logFC" "adj.P.Val"⏎"{A}" 2 0.01⏎"{B}" -3 0.01⏎"{C}" 1 0.9', {A: 2, B: 3})
case("gene named by the user", "tf,target⏎{A},{B}⏎{A},{C}", [B, C], gene_column="target")
case("numbers named by the user", "id,logFC,FDR⏎101,2,0.01⏎201,1,0.9", {A: 2}, gene_column="1")
case("sets of genes named by the user", "tf,target⏎{A},{B}⏎{D},{C}", {A + " ": [B], D + " ": [C]}, set_column="tf")
case("inheritance is no gene column", "Gene→Mode→Direction⏎{A}→AR→UP⏎{B}→AD→DOWN", [A, B])
refused("two gene columns", "gene,nearest_gene⏎{A},{B}⏎{C},{D}", "'gene', 'nearest_gene' name different genes")
refused("edges", "source,target⏎{A},{B}⏎{C},{D}", "--gene-column")
refused("edges without header", "{A}→{B}→0.5⏎{C}→{D}→0.25", "--gene-column")
refused("own numbers", "gene_id,symbol⏎1,{A}⏎2,{B}", "name different genes")
refused("positions alone", "Chr→Start→End⏎1→101→201⏎2→301→401", "no column names genes")
refused("positions without header", "1→500→600⏎1→700→800⏎2→900→950", "no column names genes")
refused("unnamed numbers", "id,logFC,FDR⏎101,2,0.01⏎301,1,0.9", "if 'id' holds Entrez ids")
refused("no such column", "gene,x⏎{A},1", "no column 'genes' for --gene-column: it has 'gene', 'x'",
     gene_column="genes")

# Headers.
case("french", "Gène;Poids⏎{A};2,5⏎{B};1,5", {A: 2.5, B: 1.5}, "'Poids'")
case("header that is an alias", "Gen;Gewicht⏎{A};2⏎{B};3", {A: 2, B: 3})
case("header that is a gene", "SET,gene⏎one,{A}⏎two,{B}", {"one": [A], "two": [B]})
case("ranks are no weights", "gene,rank⏎{A},1⏎{B},2", [A, B])
case("row of units", "Symbol,log2FC,padj⏎,-,-⏎{A},2,0.01⏎{B},1,0.2", {A: 2}, "title")
case("row of totals", "Symbol,log2FC,padj⏎{A},2,0.01⏎{B},1,0.7⏎{C},1,0.8⏎Total,4,1.51", {A: 2}, "'padj'")
case("title and header", "Table 2: genes near {D},,⏎⏎Symbol,log2FC,padj⏎{A},2,0.01⏎{B},1,0.2", {A: 2}, "title")
case("unknown first gene", "gene,logFC⏎NOSUCH1,9⏎{A},2", {A: 2})
case("list under a word", "Candidates⏎{A}⏎{B}", [A, B])

# Significance, effects and groups.
case("scanpy", ",group,names,scores,logfoldchanges,pvals,pvals_adj⏎0,1,{A},9,2,1e-9,1e-6⏎1,2,{B},8,3,1e-9,1e-6",
     {"1": {A: 2}, "2": {B: 3}}, "a set for each 'group'")
case("scanpy names", ",0,1⏎0,{A},{B}⏎1,{C},{D}", {"0": [A, C], "1": [B, D]})
case("seurat", '"","p_val","avg_log2FC","pct.1","pct.2","p_val_adj","cluster","gene"⏎'
     '"{A}",0,2,0.9,0.1,0,"0","{A}"⏎"{A}.1",0,1,0.8,0.1,0.01,"1","{A}"⏎"{B}",0.01,1,0.5,0.4,1,"1","{B}"',
     {"0": {A: 2}, "1": {A: 1}})
case("seurat conserved", ",ctrl_p_val,ctrl_avg_log2FC,ctrl_p_val_adj,stim_p_val,stim_avg_log2FC,stim_p_val_adj⏎"
     "{A},0,2,0,0.1,1,1⏎{B},0.1,1,1,0,3,0", {"ctrl": {A: 2}, "stim": {B: 3}})
case("mageck mle", "Gene→sgRNA→drug|beta→drug|fdr⏎{A}→4→-1.9→0.002⏎{B}→4→0.01→0.98", {A: 1.9}, "'drug|fdr' ≤ 0.05")
case("mageck rra", "id→num→neg|score→neg|p-value→neg|fdr→neg|lfc→pos|score→pos|p-value→pos|fdr→pos|lfc⏎"
     "{A}→4→1e-8→1e-6→0.001→-2→1→1→1→-2⏎{B}→4→1→1→1→1.5→1e-7→1e-6→0.002→1.5", {"neg": {A: 2}, "pos": {B: 1.5}})
case("one direction named", "id,neg|fdr,neg|lfc,pos|fdr,pos|lfc⏎{A},0.001,-2,1,-2⏎{B},1,3,0.002,3", {B: 3},
     p_column="pos|fdr")
case("drugz", "GENE→normZ→pval_synth→fdr_synth→pval_supp→fdr_supp⏎{A}→-5→1e-6→1e-3→1→1⏎{B}→4→1→1→1e-5→0.01",
     {"synth": {A: 5}, "supp": {B: 4}})
case("muscat", "gene,cluster_id,logFC,p_val,p_adj.loc,p_adj.glb⏎{A},fibro,2.5,1e-9,1e-6,0.1⏎{C},fibro,0.4,0.04,0.7,1⏎"
     "{B},hepato,1.8,1e-8,1e-5,0.1", {"fibro": {A: 2.5}, "hepato": {B: 1.8}}, "'p_adj.glb' may hold significance")
case("presto", "feature,group,logFC,statistic,auc,pval,padj⏎{A},fibro,1.9,9500,0.95,1e-30,1e-28⏎"
     "{B},hepato,1.5,9200,0.92,1e-25,1e-23", {"fibro": {A: 1.9}, "hepato": {B: 1.5}})
case("contrasts side by side",
     "symbol,logFC_KO,adj.P.Val_KO,logFC_OE,adj.P.Val_OE⏎{A},2,0.01,0.1,0.9⏎{B},0.1,0.9,-3,0.01",
     {"KO": {A: 2}, "OE": {B: 3}})
case("contrasts under any name", "gene,drug,log2FoldChange,padj⏎{A},x,2,0.01⏎{B},x,1,0.9⏎{A},y,1,0.9⏎{B},y,3,0.01",
     {"x": {A: 2}, "y": {B: 3}})
case("contrasts pooled", "gene,contrast,logFC⏎{A},x,2⏎{B},y,3", {A: 2, B: 3}, set_column="none")
case("cuffdiff", "test_id→gene→sample_1→sample_2→status→log2(fold_change)→p_value→q_value→significant⏎"
     "X1→{A}→a→b→OK→inf→5e-05→0.001→yes⏎X2→{B}→a→b→OK→-2→5e-05→0.001→yes⏎X3→{C}→a→b→OK→3→0.2→0.6→no", {A: 2, B: 2},
     "infinite")
case("perseus", "Gene names→-Log Student's T-test p-value A_B→Student's T-test Difference A_B⏎{A}→4→1.5⏎{B}→0.5→2",
     {A: 1.5}, "a logarithm")
case("predixcan",
     "gene_name,zscore,pvalue,pred_perf_pval,pred_perf_qval⏎{A},5,1e-7,0.2,0.3⏎{B},1,0.3,1e-9,1e-8", {A: 5},
     "'pred_perf_qval' may hold")
case("mutsig", "gene→Nnon→p→q⏎{A}→9→1e-9→1e-5⏎{B}→2→0.01→0.9", [A])
case("linear fold change", "Symbol,Fold change,FDR⏎{A},0.25,0.01⏎{B},8,0.01", {A: 2, B: 3})
case("wgcna", "geneSymbol,moduleColor⏎{A},blue⏎{B},brown⏎{C},blue", {"blue": [A, C], "brown": [B]})
case("modules side by side", "blue→brown⏎{A}→{B}⏎{C}→{D}⏎FAMA2", {"blue": [A, C, "FAMA2"], "brown": [B, D]})
case("maxquant", "Protein IDs→Gene names→Peptides→Score→Reverse→Potential contaminant⏎P00001→{C}→9→323.3→→+⏎"
     "P00002;P00003→{A};{B}→5→80.5→→⏎REV__P00004→→1→6.1→+→", [A, B], "no weights")
case("verdicts", "gene,significant⏎{A},TRUE⏎{B},FALSE", [A])
case("p-values as a remark", "gene,p_value⏎{A},0.001⏎{B},0.9", [A, B], "--cutoff filters by it")
case("p-values with a cutoff", "gene,p_value⏎{A},0.001⏎{B},0.9", [A], cutoff=0.05)
case("posterior", "gene,PPDE,note⏎{A},0.99,a⏎{B},0.01,b", [A, B], "'PPDE' may hold significance")
case("columns named by the user", "gene,a,b⏎{A},0.01,2⏎{B},0.5,3", {A: 2}, p_column="a", weight_column="b")
case("nothing but the genes", "gene,logFC,FDR⏎{A},2,0.01⏎{B},3,0.9", [A, B], p_column="none", weight_column="none")
refused("cutoff without p-values", "gene,logFC⏎{A},2", "no column of p-values", cutoff=0.05)
refused("cutoff for a list", "{A}⏎{B}", "--cutoff has nothing to act on", cutoff=0.05)
refused("trait without sets", "gene,logFC⏎{A},2", "--trait picks among sets", trait="x")

# Several genes in a cell, and genes that were lost.
case("geo2r", "ID→Gene.symbol→logFC→adj.P.Val⏎1_at→{A}///{B}→2→0.01⏎2_at→→1→0.01", {A: 2, B: 2})
case("enrichgo", "ID,GeneRatio,pvalue,p.adjust,geneID,Count⏎GO:0000001,3/9,1e-5,0.01,{A}/{B}/{C},3⏎"
     "GO:0000002,1/9,0.2,0.5,{D},1", [A, B, C])
case("enrichgo by entrez", "ID,GeneRatio,p.adjust,geneID⏎GO:0000001,2/9,0.01,101/201", [A, B])
case("shorthand", "FAMA1/2, FAMB1/T", [A, "FAMA2", B])
case("fusions", "FusionName→JunctionReadCount→Type⏎{A}--{B}→7→x⏎{C}::{D}→9→y", [A, B, C, D])
case("pasted", "{A}, {B}⏎{C}, {D}.", [A, B, C, D])
case("pasted with typos", "{A}, NOSUCH1⏎{C}, NOSUCH2", [A, C])
case("infinite", "gene,logFC⏎{A},Inf⏎{B},-Inf⏎{C},1.5⏎{D},1", {A: 1.5, B: 1.5, C: 1.5, D: 1})
case("stray number", "{A}⏎FAMB 1⏎{C}", [A, C])
case("number among symbols", "{A} {B} 2", [A, B])
case("numbers alone", "101⏎201", [A, B], "Entrez ids")
# fmt: on
