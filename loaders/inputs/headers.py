"""What a column's header says of it. A word counts under any prefix or suffix, which then labels its comparison."""

import re
from dataclasses import dataclass
from enum import IntEnum

_P = r"(?:p ?(?:val(?:ue)?s?)?|pv|pr)"
_ADJUSTED = r"(?:adj(?:ust(?:ed)?)?|corr(?:ected)?|bh|bonf(?:erroni)?|holm|fdr|fwer)"
_FOLD = r"(?:fc|fold ?changes?)"


class Measure(IntEnum):
    """What a column of numbers measures. Among weights, the first is the best."""

    ADJUSTED_P = 1
    RAW_P = 2
    STATISTIC = 3
    LOG_FOLD_CHANGE = 4
    FOLD_CHANGE = 5
    EFFECT = 6
    WEIGHT = 7


def _phrase(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


SIGNIFICANCE = {
    Measure.ADJUSTED_P: _phrase(
        rf"{_ADJUSTED} ?{_P}|{_P} ?{_ADJUSTED}|q ?(?:val(?:ue)?s?|global)?|l?fdr|fwer|lfsr|s ?value"
        "|bonferroni|benjamini|false discovery rate"
    ),
    Measure.RAW_P: _phrase(_P),
}
SIZES = {
    Measure.LOG_FOLD_CHANGE: _phrase(rf"(?:avg)?(?:log ?2?|l2?) ?(?:{_FOLD}|fold|ratio)|(?:{_FOLD}|ratio) log ?2"),
    Measure.STATISTIC: _phrase(r"(?:[tz]|test|wald) ?(?:stat(?:istic)?|score|value)|stat(?:istic)?|norm z|[tz]"),
    Measure.FOLD_CHANGE: _phrase(rf"{_FOLD}|(?:odds|hazard) ratio|^(?:or|hr)$"),
    Measure.EFFECT: _phrase(r"beta|effect(?: size)?|coef(?:ficient)?|estimate|difference|^fold$"),
    Measure.WEIGHT: _phrase(r"^(?:weights?|(?:combined ?)?scores?|confidence|similarity|sim|lls|value)$"),
}
LOGARITHM = re.compile(r"\b(?:neg|minus|m|n)? ?log ?(?:10)?(?= |p|q|fdr|adj|$)", re.IGNORECASE)
TEST_NAME = _phrase(r"(?:(?:student|welch) s )?t test|step up")
# These say how a figure was computed, and not which comparison it belongs to.
METHOD_WORDS = _phrase("loc|glb|local|global|wald|lrt|summary|avg|expr|abundance|ratio|value|bh|chisq")
UNCERTAINTY = _phrase("se|sd|std|stderr|error|ci|lower|upper|var|variance")
MAY_BE_SIGNIFICANCE = re.compile(
    r"(?i)signif|\bsig\b|posterior|\bprob|\b(pip|ppde|ppee|e ?value)\b|^[pq](?!ct|erc|li\b|rec\b|null\b|ol|ro|hylo|has)"
)

_GENE = r"genes?|symbols?|entrez|ncbi|hgnc|hugo|hprd|ensembl|ensg(?:ene)?|uniprot(?:kb)?|proteins?"
GENE_WORD = _phrase(rf"(?:ref|ens)?(?:{_GENE})(?:ids?|names?|symbols?|geneid)?[ab12]?")
ID_WORD = _phrase(rf"(?:{_GENE})(?:gene)?(?:ids?)?|ids?|identifier|curie|human|number|formerly|o?mim|name|[ab12]")
ROLE_WORD = _phrase("(?:source|target|from|to|bait|prey|node|interactor|partner|ligand|receptor|tf|regulator)[ab12]?")
ROW_NAME = re.compile(r"(?i)|x|v1|ids?|row ?(names?)?|unnamed 0|names?|features?( id)?|index")
GROUP_WORD = _phrase(
    "(?:gene ?)?set(?:name|id)?|(?:cluster|module|signature|list|query|trait|group|contrast|comparison)s?(?:name|id)?"
    "|cell ?types?|leiden|louvain|ident"
)
NOT_A_GROUP = _phrase("(?:gene|locus|protein|age|read) groups?|size|count|n|num|members|membership")
NOT_A_WEIGHT = _phrase(
    "rank(?:ing)?|rang|order|index|no|nr|chr(?:om(?:osome)?)?|pos(?:ition)?|start|end|stop|length|size|ids?|tier|year"
    "|o?mim|pmid|tax(?:on)?|strand|exons?"
)
EXCLUSION_MARK = _phrase("contaminant|reverse|decoy|only identified by site")
PROTEOMICS = _phrase("contaminant|reverse|peptides|psms?|sequence coverage")
HEADER_WORD = _phrase(
    "names?|ids?|x|up|down|type|status|class|category|description|notes?|comments?|chr|chrom|ref|alt|sample|term"
)


@dataclass(frozen=True)
class Meaning:
    """`neg|fdr` measures an adjusted p-value, and has the label `neg`."""

    measure: Measure
    label: str
    is_logarithm: bool = False


def words_of(header: str) -> str:
    """The header with single spaces between its words: `log2FoldChange` gives `log2 Fold Change`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z0-9]{2})(?=[A-Z])", " ", header)))


def meaning_of(header: str) -> Meaning | None:
    """What a column of numbers with this header measures, if the header tells."""
    words = TEST_NAME.sub(" ", words_of(header)).strip()
    without_logarithm = LOGARITHM.sub(" ", words)
    for measure, phrase in SIGNIFICANCE.items():
        if phrase.search(without_logarithm):
            label = _label(phrase.sub(" ", without_logarithm, count=1))
            return Meaning(measure, label, is_logarithm=without_logarithm != words)
    for measure, phrase in SIZES.items():
        if phrase.search(words) and not UNCERTAINTY.search(words):
            return Meaning(measure, _label(phrase.sub(" ", words, count=1)))
    return None


def _label(other_words: str) -> str:
    return "_".join(METHOD_WORDS.sub(" ", other_words).split())


def id_namespace(header: str) -> str | None:
    """Whose ids the bare numbers under this header are. `Gene ID` says Entrez, and `gene count` says nothing."""
    words = words_of(header).lower()
    if "entrez" in words:
        return "NCBIGene"
    if not GENE_WORD.search(words) or ID_WORD.sub("", words).strip() or words.startswith("protein"):
        return None
    named = {"hgnc": "HGNC", "hprd": "HPRD", "mim": "OMIM"}
    return next((namespace for word, namespace in named.items() if word in words), "NCBIGene")


def names_a_group(header: str) -> bool:
    """Whether the column's values would each be a set: clusters, modules, contrasts and the like."""
    words = words_of(header)
    return bool(GROUP_WORD.search(words)) and not NOT_A_GROUP.search(words)


def is_header_word(cell: str) -> bool:
    """Whether a cell is made of words that head columns, which `SET` and `TF` are too."""
    words = words_of(cell)
    return any(phrase.search(words) for phrase in (GENE_WORD, ROLE_WORD, GROUP_WORD, HEADER_WORD))


def names_expression(column_words: str) -> bool:
    """Whether a header is that of a gene's mean level in all samples, as `baseMean`, `AveExpr` and `logCPM` are."""
    mean = "(base|ave|avg|average|mean|median)"
    level = "(mean|expr(ession)?|counts?|[ct]pm|[fr]pkm|obs|intensity|abundance)"
    return re.fullmatch(f"(log2?)?({mean}(log2?)?{level}|cpm|amean)", column_words.lower().replace(" ", "")) is not None
