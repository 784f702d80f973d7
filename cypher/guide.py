"""Neo4j Browser's style, and its guide, which is made from the query library."""

from html import escape
from pathlib import Path

from kg.cypher.library import library

FOLDER = Path(__file__).parent / "browser"
# Browser makes queries clickable only in a guide of two slides or more.
SLIDES = {
    "Which genes may cause this disease?": ("disease-picture", "candidates"),
    "Why this gene?": ("prediction-paths",),
    "A family of diseases": ("family-picture", "gwas-genes"),
    "Start from a gene": ("gene-diseases", "gene-predictions", "gene-profile", "partners", "gene-cases"),
    "Find an id": ("search",),
    "What changed?": ("release-changes", "confirmed-predictions"),
}
SLIDE = """<slide class="row-fluid">
<div class="col-sm-3"><h3>{heading}</h3><p>{advice}</p></div>
<div class="col-sm-9">{queries}</div>
</slide>"""
ADVICE = (
    "Click a query to put it in the editor, then press ▶. Change the id or symbol to ask about your own. "
    "Thick dark links are known associations, and thin orange ones are predictions. <code>kg query</code> lists more."
)


def browser_files() -> dict[str, str]:
    """The guide and the style that Neo4j Browser is given, by file name."""
    slides = (
        SLIDE.format(heading=escape(heading), advice=ADVICE, queries="".join(map(_runnable, names)))
        for heading, names in SLIDES.items()
    )
    deck = f'<carousel class="deck container-fluid">{"".join(slides)}</carousel>'
    return {
        "guide.html": f'<article class="guide">{deck}</article>',
        "style.grass": (FOLDER / "style.grass").read_text(encoding="utf-8"),
    }


def _runnable(name: str) -> str:
    query = library()[name]
    return f'<h4>{escape(query.title)}</h4><figure><pre class="code runnable">{escape(query.example())}</pre></figure>'
