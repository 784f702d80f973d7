"""Time and memory from a tenth of the large graph's edges up, by commands with default settings on new servers."""

import shutil

from benchmarks import graphs
from benchmarks.features import command, subjects
from benchmarks.measure import once, report


def run(folder):
    for edges in (graphs.EDGES // 10, graphs.EDGES * 3 // 10, graphs.EDGES):
        files, home = graphs.write_generated(folder / "files", edges), folder / "scaling"
        shutil.rmtree(home, ignore_errors=True)
        with graphs.opened(home) as graph:
            graph.load_similarity(files[1], "generated")
            graph.load_associations(files[2], "2011")
            load = command(graph, "load", "interactions", str(files[0]), "--network", "functional")
            report(f"{edges:,} edges: load", once(load, graph))
            genes = subjects(graph).iloc[1]
            for name in ("first rank, with the export", "next rank"):
                report(f"{edges:,} edges: {name}", once(command(graph, "rank", "phenotypes", *genes), graph))
            report(f"{edges:,} edges: predict", once(command(graph, "predict"), graph))
        shutil.rmtree(home)
