"""The list of commands, and how an error ends one."""

import gc
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib import import_module, metadata
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from tabloc.errors import TablocError
from tabloc.hosts.cli.terminal import Exit, complain, say, warn
from tabloc.hosts.native.extras import needs_remote_extra
from tabloc.plugins.installed import installed_plugins

# Each one's module, and its line in the list where the first of its help is too long.
_COMMANDS = {
    "init": ("init.command", "Find a repository's files, and write tabloc.toml."),
    "translate": ("translate.command", None),
    "status": ("status.command", "Show what is done, missing and outdated."),
    "check": ("check.command", "Find broken placeholders, tags, plurals and more."),
    "review": ("review.command", "Have a language model find errors in translations."),
    "evaluate": ("evaluate.command", "Compare models with the project's translators."),
    "extract": ("extract", "Print a file's texts as JSON Lines."),
    "serve": ("site", None),
    "build": ("site", None),
    "worker": ("worker", None),
    "remote": ("remote.command", None),
}


@cache
def _command(name: str) -> Any:
    module, short_help = _COMMANDS[name]
    found = getattr(import_module(f"tabloc.hosts.cli.{module}"), name)
    holder = typer.Typer(rich_markup_mode=None)
    if isinstance(found, typer.Typer):
        holder.add_typer(found, name=name)
    else:
        holder.command(short_help=short_help)(found)
    return typer.main.get_group(holder).commands[name]


class _CommandsOnDemand(Mapping[str, Any]):
    """So that no command waits for another's imports and options."""

    def __getitem__(self, name: str) -> Any:
        return _command(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_COMMANDS)

    def __len__(self) -> int:
        return len(_COMMANDS)


class _TablocGroup(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = _CommandsOnDemand()
        super().__init__(**settings)


app = typer.Typer(
    cls=_TablocGroup,
    help="Translate localisation files, changing nothing but their text.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,
    # A pretty traceback could print a key among the local variables.
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"tabloc {metadata.version('tabloc')}")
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


def _load_plugins() -> None:
    for distribution in installed_plugins():
        from tabloc.plugins.loading import load  # It needs every registry.

        if (plugin := load(distribution)).error:
            warn(f"The plug-in {plugin.name} failed to load, and is switched off. {plugin.error}")


def main() -> None:
    gc.set_threshold(200_000)  # Importing makes about that many objects, and no garbage.
    _load_plugins()
    try:
        with _sigterm_as_ctrl_c(), needs_remote_extra():
            app(prog_name="tabloc")
    except TablocError as error:
        complain(str(error))
        sys.exit(Exit.BAD_INPUT)
