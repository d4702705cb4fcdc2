"""`tabloc remote`: its commands and options. `jobs` does the work.

Each command imports that itself, so that --help and Tabloc's others do without the remote extra.
"""

import asyncio
from typing import Annotated

import typer

from tabloc.hosts.cli import options

remote = typer.Typer(
    help="Run this repository's translations on agent-substrate.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Name = Annotated[str, typer.Argument(metavar="JOB")]
Names = Annotated[list[str] | None, typer.Argument(metavar="JOB", help="By default, all.")]


@remote.command()
def setup(
    proxy: Annotated[str, typer.Option(metavar="URL", help="Of `tabloc serve --substrate`.")],
    atespace: Annotated[str, typer.Option(metavar="NAME")],
    template: Annotated[str, typer.Option(metavar="NAME")] = "tabloc-worker",
) -> None:
    """Choose the cluster, for this user. An access token comes from TABLOC_ACCESS_TOKEN."""
    from tabloc.hosts.cli.remote import jobs

    asyncio.run(jobs.set_up(proxy, atespace, template))


@remote.command()
def run(
    to: Annotated[
        list[str] | None, typer.Option(metavar="de,pl", help="Only these languages.")
    ] = None,
    prepare: Annotated[
        bool, typer.Option("--prepare", help="Leave it suspended, to fork it before it starts.")
    ] = False,
    keep_machine: options.KeepMachine = False,
) -> None:
    """Submit what `tabloc translate` would send, and print the job's name."""
    from tabloc.hosts.cli.remote import jobs

    raise typer.Exit(
        asyncio.run(
            jobs.submit(options.comma_separated(to), prepare=prepare, keep_machine=keep_machine)
        )
    )


@remote.command()
def status(names: Names = None, as_json: options.AsJson = False) -> None:
    """Show how jobs stand. It wakes none."""
    from tabloc.hosts.cli.remote import jobs

    raise typer.Exit(asyncio.run(jobs.show(names or (), as_json=as_json)))


@remote.command()
def pull(
    names: Names = None,
    wait: Annotated[bool, typer.Option("--wait", help="First wait until none is running.")] = False,
) -> None:
    """Merge the results so far, and write the translations."""
    from tabloc.hosts.cli.remote import jobs

    raise typer.Exit(asyncio.run(jobs.pull(names or (), wait=wait)))


@remote.command()
def suspend(name: Name) -> None:
    """Free a job's worker."""
    from tabloc.hosts.cli.remote import jobs

    asyncio.run(jobs.suspend(name))


@remote.command()
def resume(name: Name) -> None:
    """Wake a job, even a crashed one, and send it the provider's key again."""
    from tabloc.hosts.cli.remote import jobs

    asyncio.run(jobs.resume(name))


@remote.command()
def fork(
    name: Name,
    to: Annotated[
        list[str] | None, typer.Option(metavar="de,pl", help="By default, all of the job's.")
    ] = None,
    model: Annotated[str, typer.Option(help="Translate everything again with this one.")] = "",
) -> None:
    """Start a clone for each language, and print their names."""
    from tabloc.hosts.cli.remote import jobs

    locales = list(options.target_locales(to))
    asyncio.run(jobs.fork(name, locales, model.strip()))


@remote.command()
def delete(
    names: Annotated[list[str], typer.Argument(metavar="JOB")],
    discard: Annotated[
        bool, typer.Option("--discard", help="Even if its results cannot be pulled.")
    ] = False,
    forget: Annotated[
        bool, typer.Option("--forget", help="Only remove it from the list; call no cluster.")
    ] = False,
) -> None:
    """Pull a job's results, then delete its actor."""
    from tabloc.hosts.cli.remote import jobs

    asyncio.run(jobs.delete(names, discard=discard, forget=forget))
