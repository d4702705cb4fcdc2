"""`tabloc worker`: serves one remote job."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer


def worker(
    directory: Annotated[
        Path, typer.Argument(metavar="DIR", help="The durable directory that holds the job.")
    ],
    host: Annotated[str, typer.Option(help="In an actor, 0.0.0.0.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(help="An actor is reached on 80. 0 picks a free one.")] = 80,
) -> None:
    """Run one remote job. This is what an actor's container starts."""
    from tabloc.hosts.server.listen import create_server, listen
    from tabloc.hosts.worker.app import create_worker

    with listen(port, host) as listener, suppress(KeyboardInterrupt):
        print(f"The worker listens on {host}, port {listener.getsockname()[1]}", flush=True)
        server = create_server(create_worker(directory))
        server.config.lifespan = "on"  # Its end saves the answers that are on their way.
        server.run([listener])
