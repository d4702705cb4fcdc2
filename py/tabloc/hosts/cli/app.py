"""The list of commands, and how an error ends one."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from tabloc.errors import TablocError
from tabloc.hosts.cli import extract, site, worker
from tabloc.hosts.cli.check import command as check
from tabloc.hosts.cli.evaluate import command as evaluate
from tabloc.hosts.cli.init import command as init
from tabloc.hosts.cli.remote import command as remote
from tabloc.hosts.cli.review import command as review
from tabloc.hosts.cli.status import command as status
from tabloc.hosts.cli.terminal import Exit, complain, say, warn
from tabloc.hosts.cli.translate import command as translate
from tabloc.hosts.native.extras import needs_remote_extra
from tabloc.plugins.loading import load_installed

app = typer.Typer(
    help="Translate localisation files, changing nothing but their text.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,
    # A pretty traceback could print a key among the local variables.
    pretty_exceptions_enable=False,
)
app.command(short_help="Find a repository's files, and write tabloc.toml.")(init.init)
app.command()(translate.translate)
app.command(short_help="Show what is done, missing and outdated.")(status.status)
app.command(short_help="Find broken placeholders, tags, plurals and more.")(check.check)
app.command(short_help="Have a language model find errors in translations.")(review.review)
app.command(short_help="Compare models with the project's translators.")(evaluate.evaluate)
app.command(short_help="Print a file's texts as JSON Lines.")(extract.extract)
app.command()(site.serve)
app.command()(site.build)
app.add_typer(remote.app, name="remote")
app.command()(worker.worker)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"tabloc {version('tabloc')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@contextmanager
def _sigterm_as_ctrl_c() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield  # Signals are then the embedding program's.
        return
    # A shell turns Ctrl+C off for a job in the background.
    on_interrupt = signal.signal(signal.SIGINT, signal.default_int_handler)
    on_terminate = signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, on_interrupt)
        signal.signal(signal.SIGTERM, on_terminate)


def main() -> None:
    for plugin in load_installed():
        if plugin.error:
            warn(f"The plug-in {plugin.name} failed to load, and is switched off. {plugin.error}")
    try:
        with _sigterm_as_ctrl_c(), needs_remote_extra():
            app(prog_name="tabloc")
    except TablocError as error:
        complain(str(error))
        sys.exit(Exit.BAD_INPUT)
