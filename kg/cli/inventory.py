"""kg status, kg releases, kg networks, kg runs, kg cases."""

from typing import Annotated

import typer

import kg
from kg.cli.common import Format, FormatOption, Yes, confirm, group, say, show, show_one
from kg.output import printable, records

Kind = Annotated[str | None, typer.Option(help="interactions or similarity, where both have this name.")]


def status(form: FormatOption = Format.table) -> None:
    with kg.connect() as graph:
        show_one(records(graph.status())[0], form)


def _listing_group(verb: str) -> typer.Typer:
    """A group whose `list` also runs when no command is given."""
    commands = group(no_args_is_help=False)

    def show_all(context: typer.Context, form: FormatOption = Format.table) -> None:
        if context.invoked_subcommand is None:
            with kg.connect() as graph:
                show(getattr(graph, verb)(), form)

    commands.callback(invoke_without_command=True)(show_all)
    commands.command("list", help=f"List the {verb}.")(show_all)
    return commands


releases, networks, runs, cases = map(_listing_group, ("releases", "networks", "runs", "cases"))


@releases.command()
def diff(old: str, new: str, form: FormatOption = Format.table) -> None:
    """The associations gained and lost, and the stored predictions that NEW confirmed."""
    with kg.connect() as graph:
        changes = graph.diff_releases(old, new)
    counts = ", ".join(f"{(changes['change'] == change).sum():,} {change}" for change in ("gained", "lost", "changed"))
    say(f"{counts}; {changes['confirmed'].sum():,} confirm a stored prediction")
    show(changes, form)


@releases.command("delete")
def delete_release(name: str, yes: Yes = False) -> None:
    """Delete a release, and what is derived from it."""
    with kg.connect() as graph:
        confirm(graph.describe_deletion("release", name), yes)
        graph.delete_release(name)


@networks.command()
def use(name: str, kind: Kind = None) -> None:
    """Make a network the default of its kind."""
    with kg.connect() as graph:
        graph.use_network(name, kind)


@networks.command("delete")
def delete_network(name: str, kind: Kind = None, yes: Yes = False) -> None:
    """Delete a network's edges."""
    with kg.connect() as graph:
        confirm(graph.describe_deletion("network", name, kind), yes)
        graph.delete_network(name, kind)


@runs.command("delete")
def delete_run(run: Annotated[str, typer.Argument(metavar="ID")], yes: Yes = False) -> None:
    """Delete a run and its predictions."""
    with kg.connect() as graph:
        confirm(graph.describe_deletion("run", run), yes)
        graph.delete_run(run)


@cases.command("delete")
def delete_cases(source: str, yes: Yes = False) -> None:
    """Delete one source's solved cases."""
    with kg.connect() as graph:
        confirm(graph.describe_deletion("cases", source), yes)
        graph.delete_cases(source)


def cite(form: FormatOption = Format.table) -> None:
    with kg.connect() as graph:
        works = graph.cite()
    if form != Format.table:
        return show(works, form)
    for subject, reference, doi, files in works.itertuples(index=False):
        print(printable(f"{subject} ({files})" if files else subject))
        print(f"  {reference}" + (f" https://doi.org/{doi}" if doi else ""))
    return None
