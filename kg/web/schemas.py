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
        if not self.genes.strip():
            return self.file.source() if self.file else None
        if self.file:
            raise KgError("Give genes or a file of genes, not both.")
        return Source(Path("/upload/pasted genes"), self.genes.encode(errors="replace"))

    def reading(self) -> dict[str, Any]:
        """The options that say how the genes are read."""
        return self.model_dump(include={"cutoff", "gene_column", "p_column"})


class GeneSetInput(GeneInput):
    trait: Name | None = Field(None, description="Which set or trait of the file.")
    weight_column: Name | None = None
    set_column: Name | None = None

    def reading(self) -> dict[str, Any]:
        columns = self.model_dump(include={"weight_column", "set_column"})
        return {**super().reading(), **columns, "trait": self.trait or ()}


class PatientInput(Strict):
    phenotype: Name | None = Field(None, examples=["OMIM:154700"])
    terms: Names = []
    excluded: Names = []
    phenopacket: Upload | None = None

    def symptoms(self) -> dict[str, Any]:
        return {
            "terms": self.terms,
            "excluded": self.excluded,
            "phenopacket": self.phenopacket and self.phenopacket.source(),
        }


class Listing(Choices):
    top: int = Field(100, ge=0, le=MAX_TOP, description="0: all.")
    format: Literal["json", "tsv"] = "json"


class PhenotypesRequest(Listing, GeneSetInput):
    hide_known: bool = False
    significance: bool = False
    save: Name | None = Field(None, description="Store the set and its ranking in the graph under this name.")


class GenesRequest(Listing, PatientInput, GeneInput):
    """`genes` or `file` are candidates, to which the ranking is narrowed."""

    region: Name | None = None


class ExplainRequest(Choices, PatientInput, GeneSetInput):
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
