"""The requests and answers of the API."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from kg.errors import KgError
from kg.loaders.ids.forms import Status
from kg.loaders.reading.source import Source

Name = Annotated[str, Field(max_length=300)]
Names = Annotated[list[Name], Field(max_length=2000)]
MAX_TOP = 100_000


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Upload(Strict):
    name: Name
    content: Base64Bytes

    def source(self) -> Source:
        """It has no folder, so that a reader cannot look for files beside it."""
        return Source(Path("/upload", Path(self.name.replace("\0", "")).name or "upload"), self.content)


def _pasted(text: str) -> Source | None:
    return Source(Path("/upload/pasted genes"), text.encode(errors="replace")) if text.strip() else None


class Choices(Strict):
    method: Name | None = None
    network: Name | None = Field(None, description="A name, or a mix such as a=0.7,b=0.3.")
    similarity: Name | None = None
    release: Name | None = None


class GeneInput(Strict):
    genes: str = Field(
        "", description="Pasted text: a list or a table of genes.", examples=["FBN1 TGFBR1 TGFBR2 SMAD3"]
    )
    file: Upload | None = Field(
        None, description="In place of `genes`: any file that `kg rank phenotypes --file` reads."
    )
    cutoff: float | None = Field(None, ge=0, le=1, description="The largest p- or q-value of a table that is used.")
    gene_column: Name | None = Field(None, description="A table's column of genes, by its header or its number.")
    p_column: Name | None = None

    def gene_source(self) -> Source | None:
        """The file, or the pasted text as one."""
        if self.file and self.genes.strip():
            raise KgError("Give genes or a file of genes, not both.")
        return self.file.source() if self.file else _pasted(self.genes)

    def reading(self) -> dict[str, Any]:
        """The options that say how the genes are read."""
        return self.model_dump(include={"cutoff", "gene_column", "p_column"})


class GeneSetInput(GeneInput):
    trait: Name | None = Field(None, description="Which set or trait of the file.")
    only: Annotated[str, Field(max_length=2000)] | None = Field(
        None, description="One set or patient, by the name in its rows."
    )
    background: Upload | Literal["genome"] | None = Field(
        None, description="The genes that the study could have found."
    )
    weight_column: Name | None = None
    set_column: Name | None = None

    def reading(self) -> dict[str, Any]:
        columns = self.model_dump(include={"weight_column", "set_column", "only"})
        background = self.background.source() if isinstance(self.background, Upload) else self.background
        return {**super().reading(), **columns, "trait": self.trait or (), "background": background}


class PatientInput(Strict):
    terms: Names = []
    excluded: Names = []
    phenopacket: Upload | None = Field(None, description="Or a cohort, an archive or a table of patients.")
    sex: Name | None = None
    onset: Name | None = None
    inheritance: Name | None = None

    @property
    def has_patient(self) -> bool:
        return any(self.symptoms().values())

    def symptoms(self) -> dict[str, Any]:
        facts = self.model_dump(include={"terms", "excluded", "sex", "onset", "inheritance"})
        return {**facts, "phenopacket": self.phenopacket and self.phenopacket.source()}


class Subject(Strict):
    phenotype: Name | None = Field(None, examples=["OMIM:154700"])
    like: str | Upload | None = Field(None, description="Genes, as text or a file, to find more like them.")

    def liked(self) -> Source | None:
        return self.like.source() if isinstance(self.like, Upload) else _pasted(self.like or "")


class VariantRules(Strict):
    sample: Name | None = Field(None, description="The patient's name in a VCF or a table of candidates.")
    max_af: float | None = Field(None, ge=0, le=1)
    consequence: Names = []
    any_filter: bool = False


class Listing(Choices):
    top: int | None = Field(100, ge=0, le=MAX_TOP, description="0: all. null: as the command does by default.")
    format: Literal["json", "tsv", "html"] = Field("json", description="html is the report.")
    sort: Name | None = Field(None, description="The column by which TSV is sorted.")
    descending: bool = False


class PhenotypesRequest(Listing, GeneSetInput, PatientInput, VariantRules):
    """With a patient, `genes` or `file` are candidates."""

    hide_known: bool = False
    significance: bool = False
    max_fdr: float | None = Field(None, ge=0, le=1)
    most_sets: int | None = Field(None, ge=1, description="A file with more gets the status 409, and their list.")
    save: Name | None = Field(None, description="Store the set and its ranking in the graph under this name.")
    overwrite: bool = Field(True, description="If false, the name of another set gets the status 409.")


class GenesRequest(Listing, Subject, PatientInput, GeneInput, VariantRules):
    """`genes` or `file` are candidates, to which the ranking is narrowed."""

    region: Name | None = None
    assembly: Name | None = None
    new: bool = Field(False, description="Leave out the genes known for the disease or its family.")


class ExplainRequest(Choices, Subject, PatientInput, GeneSetInput):
    as_set: bool = False
    hide_known: bool = False


class IdStatus(BaseModel):
    given: str
    status: Status
    id: str | None
    name: str | None
    note: str


class Row(BaseModel, extra="allow"):
    rank: int
    id: str
    name: str
    score: float
    known: bool


class Ranking(BaseModel):
    rows: list[Row]
    ids: list[IdStatus]
    notes: list[str]
    reading: list[str] = Field(description="How the file and the region were read. These are among the notes too.")
    verdict: str | None = Field(None, description="Says so if nothing is significant. It is the first note too.")
    method: str
    network: str
    similarity: str | None
    release: str | None
    weights: str | None = None
    provenance: dict[str, Any] = Field(description="The version, the method, and each input with its checksum.")
    run: str | None = None
    query: str | None = Field(None, description="The id of the disease that was asked for.")
    patients: list[dict[str, Any]] | None = Field(None, description="For each, the signs to check and similar cases.")
    recovery: list[dict[str, Any]] | None = Field(None, description="The rank of each gene of `like`, when left out.")


class Explanation(BaseModel):
    summary: str
    rows: list[dict[str, Any]]
    svg: str
    cypher: str


class Match(BaseModel):
    id: str
    name: str


class Options(BaseModel):
    methods: dict[str, list[str]] = Field(description="By what is ranked; the default comes first.")
    networks: list[str]
    releases: list[str]
    can_save: bool


class Problem(BaseModel):
    detail: str
    sets: dict[str, int] | None = Field(None, description="The size of each, if a file has too many.")
