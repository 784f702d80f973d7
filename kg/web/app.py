"""The routes. Each is a call of the Python API."""

import io
from pathlib import Path
from typing import Annotated, Any, Literal

import pandas as pd
from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from kg.api.graph import Graph
from kg.errors import KgError, ServerError
from kg.output import records, write_tsv
from kg.version import VERSION
from kg.web import schemas
from kg.web.guard import Guard

# Resolved, because an editable install links to the files and StaticFiles refuses links.
STATIC = Path(__file__).resolve().parent / "static"
CHOICES = set(schemas.Choices.model_fields)
PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Problem, "description": description}
    for status, description in (
        (400, "The query cannot be answered; `detail` says what to do."),
        (403, "The Host or the Origin is not allowed, or saving is off."),
        (413, "The request is too large."),
        (422, "The request does not fit the schema."),
        (503, "Neo4j cannot be used."),
    )
}
RANKING: dict[str, Any] = {
    "response_model": schemas.Ranking,
    "responses": {200: {"content": {"text/tab-separated-values": {}}}},
}


def create_app(graph: Graph, hosts: tuple[str, ...] = (), can_save: bool = True) -> FastAPI:
    """The web tool for a graph, which answers only to these names and to loopback's."""
    # FastAPI's own documentation pages load scripts from other sites.
    app = FastAPI(title="genekg", version=VERSION, docs_url=None, redoc_url=None, responses=PROBLEMS)
    app.add_middleware(Guard, hosts=hosts)
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.exception_handler(KgError)
    def refused(request: Request, error: KgError) -> Response:
        return _problem(503 if isinstance(error, ServerError) else 400, str(error))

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

    @app.post("/api/rank/phenotypes", **RANKING)
    def rank_phenotypes(query: schemas.PhenotypesRequest) -> Response:
        """Which diseases does this gene set point to?"""
        if query.save is not None and not can_save:
            return _problem(403, "This server was started with --read-only.")
        options = query.model_dump(include=CHOICES | {"top", "hide_known", "significance", "save"})
        return _ranking(graph.rank_phenotypes(file=query.gene_source(), **query.reading(), **options), query.format)

    @app.post("/api/rank/genes", **RANKING)
    def rank_genes(query: schemas.GenesRequest) -> Response:
        """Which genes may cause this disease, or these symptoms?"""
        options = query.model_dump(include=CHOICES | {"top", "region"})
        return _ranking(
            graph.rank_genes(
                query.phenotype, candidates=query.gene_source(), **query.reading(), **query.symptoms(), **options
            ),
            query.format,
        )

    @app.post("/api/explain")
    def explain(query: schemas.ExplainRequest) -> schemas.Explanation:
        """Why a gene, or a gene set, scores for a phenotype."""
        options = query.model_dump(include=CHOICES | {"as_set", "hide_known"})
        frame = graph.explain(
            query.phenotype, file=query.gene_source(), **query.reading(), **query.symptoms(), **options
        )
        return schemas.Explanation(
            rows=records(frame), **{name: frame.attrs[name] for name in ("summary", "svg", "cypher")}
        )

    return app


def _ranking(frame: pd.DataFrame, form: str) -> Response:
    if form == "json":
        return JSONResponse({"rows": records(frame), **frame.attrs})
    text = io.StringIO()
    write_tsv(frame, text)
    return Response(text.getvalue(), media_type="text/tab-separated-values")


def _problem(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status)
