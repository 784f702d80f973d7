"""The routes. Each is a call of the Python API."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import pandas as pd
from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from kg.api.graph import Graph
from kg.cypher.library import library
from kg.errors import KgError, ManySetsError, NameTakenError, ServerError
from kg.output import records, write_tsv
from kg.version import VERSION
from kg.web import schemas
from kg.web.guard import Guard
from kg.web.turns import Turns

# Resolved, because an editable install links to the files and StaticFiles refuses links.
STATIC = Path(__file__).resolve().parent / "static"
CHOICES = set(schemas.Choices.model_fields)
LISTING = CHOICES | set(schemas.VariantRules.model_fields) | {"top"}
PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Problem, "description": description}
    for status, description in (
        (400, "The query cannot be answered; `detail` says what to do."),
        (403, "The Host or the Origin is not allowed, or saving is off."),
        (409, "The name is taken, or the file has too many sets."),
        (413, "The request is too large."),
        (422, "The request does not fit the schema."),
        (503, "Neo4j cannot be used."),
    )
}
RANKING: dict[str, Any] = {
    "response_model": schemas.Ranking,
    "responses": {200: {"content": {"text/tab-separated-values": {}, "text/html": {}}}},
}


def create_app(graph: Graph, hosts: tuple[str, ...] = (), can_save: bool = True) -> FastAPI:
    """The web tool for a graph, which answers only to these names and to loopback's."""
    # FastAPI's own documentation pages load scripts from other sites.
    app = FastAPI(title="genekg", version=VERSION, docs_url=None, redoc_url=None, responses=PROBLEMS)
    app.add_middleware(Turns)
    app.add_middleware(Guard, hosts=hosts)
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.exception_handler(KgError)
    def refused(request: Request, error: KgError) -> Response:
        if isinstance(error, ManySetsError):
            return _problem(409, str(error), sets=error.sizes)
        return _problem({ServerError: 503, NameTakenError: 409}.get(type(error), 400), str(error))

    @app.exception_handler(RequestValidationError)
    def malformed(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _problem(422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}")

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.get("/api/options")
    def options() -> schemas.Options:
        """What can be chosen."""
        return schemas.Options(**graph.choices(), can_save=can_save)

    @app.get("/api/search", response_model=list[schemas.Match])
    def search(q: Annotated[str, Query(max_length=300)], kind: Literal["phenotype", "term"] = "phenotype") -> Any:
        """Phenotypes or HPO terms, by the first letters of their words."""
        return records(graph.search(q, kind=kind))

    @app.get("/api/library/{name}")
    def library_query(
        name: str,
        phenotype: schemas.Name | None = None,
        gene: schemas.Name | None = None,
        gene_set: schemas.Name | None = None,
        top: Annotated[int | None, Query(ge=0, le=schemas.MAX_TOP)] = None,
    ) -> list[dict[str, Any]]:
        """The rows of a query of the library, such as known-genes, for a phenotype, a gene or a saved set."""
        if name not in library():
            raise KgError(f"The library has no query {name!r}.")
        given = {"phenotype": phenotype, "gene": gene, "name": gene_set, "top": top}
        return records(graph.query(name, {key: value for key, value in given.items() if value is not None}))

    @app.post("/api/rank/phenotypes", **RANKING)
    def rank_phenotypes(query: schemas.PhenotypesRequest) -> Response:
        """Which diseases does this gene set point to, or which may this patient have?"""
        if query.save is not None and not can_save:
            return _problem(403, "This server was started with --read-only.")
        of_sets = {"hide_known", "significance", "max_fdr", "most_sets", "save", "overwrite"}
        options = query.model_dump(include=LISTING | of_sets) | query.reading() | query.symptoms()
        options["candidates" if query.has_patient else "file"] = query.gene_source()
        return _ranking(partial(graph.rank_phenotypes, **options), query)

    @app.post("/api/rank/genes", **RANKING)
    def rank_genes(query: schemas.GenesRequest) -> Response:
        """Which genes may cause this disease or these symptoms, or are like these genes?"""
        options = query.model_dump(include=LISTING | {"phenotype", "region", "assembly", "new"})
        options |= query.reading() | query.symptoms() | {"like": query.liked(), "candidates": query.gene_source()}
        return _ranking(partial(graph.rank_genes, **options), query)

    @app.post("/api/explain")
    def explain(query: schemas.ExplainRequest) -> schemas.Explanation:
        """Why a gene or a gene set scores for a phenotype, a gene or a disease for a patient, or a gene as alike."""
        options = query.model_dump(include=CHOICES | {"phenotype", "as_set", "hide_known"})
        frame = graph.explain(
            file=query.gene_source(), like=query.liked(), **query.reading(), **query.symptoms(), **options
        )
        return schemas.Explanation(
            rows=records(frame), **{name: frame.attrs[name] for name in ("summary", "svg", "cypher")}
        )

    return app


def _ranking(rank: Callable[..., pd.DataFrame], listing: schemas.Listing) -> Response:
    text = io.StringIO()
    frame = rank(report=text if listing.format == "html" else None)
    if listing.format == "json":
        return JSONResponse({"rows": records(frame), **frame.attrs})
    if listing.format == "html":
        return HTMLResponse(text.getvalue())
    if listing.sort is not None:
        if listing.sort not in frame:
            raise KgError(f"There is no column {listing.sort!r} to sort by.")
        frame = frame.sort_values(listing.sort, ascending=not listing.descending, kind="stable", key=_caseless)
    write_tsv(frame, text)
    return Response(text.getvalue(), media_type="text/tab-separated-values")


def _caseless(column: "pd.Series[Any]") -> "pd.Series[Any]":
    return column if pd.api.types.is_numeric_dtype(column) else column.str.lower()


def _problem(status: int, detail: str, **more: Any) -> Response:
    return JSONResponse({"detail": detail.encode(errors="replace").decode(), **more}, status)
