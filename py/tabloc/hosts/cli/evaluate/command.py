"""`tabloc evaluate`: its options."""

import asyncio
from typing import Annotated

import typer

from tabloc.errors import TablocError
from tabloc.hosts.cli import options
from tabloc.hosts.cli.terminal import Exit


def evaluate(
    to: Annotated[
        list[str] | None, typer.Option(metavar="de,pl", help="The languages. By default all.")
    ] = None,
    provider: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as openai or deepl.")
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A model, or PROVIDER:MODEL. Repeat it to compare."),
    ] = None,
    base_url: options.BaseUrl = None,
    sample: Annotated[
        int, typer.Option(metavar="N", help="How many texts to hide in each language.")
    ] = 60,
    seed: Annotated[int, typer.Option(metavar="N", help="Another one draws other texts.")] = 0,
    no_hints: options.NoHints = False,
    budget: options.MostDollars = None,
    price: Annotated[
        list[str] | None,
        typer.Option(metavar="USD", help="As for translate: once, or once for each --model."),
    ] = None,
    local_only: options.LocalOnly = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the price and the examples' coverage only.")
    ] = False,
    show_requests: options.ShowRequests = False,
    as_json: options.AsJson = False,
) -> None:
    """Hide some of people's translations, have models make them again, and compare.

    No file is written.
    """
    # Imported here, so that --help and the other commands do not load the engine.
    from tabloc.hosts.cli.evaluate.job import EvaluateJob, run_job
    from tabloc.hosts.cli.translate.job import parse_price
    from tabloc.hosts.cli.translate.overrides import Overrides

    models, prices = options.comma_separated(model), [parse_price(one) for one in price or ()]
    if len(prices) not in (0, 1, len(models)):
        raise TablocError("Give --price once, or once for each --model.")
    names = models or ("",)
    job = EvaluateJob(
        Overrides(
            provider=provider,
            base_url=base_url,
            budget=budget,
            local_only=local_only,
            no_hints=no_hints,
        ),
        list(options.target_locales(to)),
        models,
        dict(zip(names, prices * len(names), strict=False)),
        sample,
        seed,
        dry_run=dry_run or show_requests,
        show_requests=show_requests,
        as_json=as_json,
    )
    try:
        status = asyncio.run(run_job(job))
    except KeyboardInterrupt:
        status = Exit.INTERRUPTED
    raise typer.Exit(status)
