"""The dialog of on-device models. Parts with an id are patched while it is open."""

from collections.abc import Mapping, Sequence

import htpy as h

from tabloc.model.locales import locale_name
from tabloc.providers.base import ModelFacts, Provider
from tabloc.providers.local import LocalModel
from tabloc.providers.local_routes import DEFAULT_MODEL, MULTILINGUAL_MODEL
from tabloc.providers.urls import host_of
from tabloc.ui.components import (
    badge,
    button,
    dialog,
    field,
    icon_button,
    progress_bar,
    table,
    text_input,
)
from tabloc.ui.components.pickers import picker
from tabloc.ui.core.words import in_bytes
from tabloc.ui.features.models.offers import ModelOffer, ModelStatus

_MODEL_HINT = (
    "An OPUS-MT, M2M100, NLLB or T5 model in ONNX form. {source} and {target} stand for the"
    " languages' codes."
)


def frame(
    provider: Provider, hub: str, offers: h.Node, next_steps: h.Node, stored: h.Node
) -> h.Element:
    if isinstance(provider, LocalModel):
        origin = f"Each model is downloaded once from {host_of(hub)}, and then works offline."
        other = _other_models(provider, hub, stored)
    else:
        origin = "Your browser downloads each language once. It does not tell a page the size."
        other = h.p[
            button("Use OPUS-MT models instead", "models.use", {"provider": "local"}, kind="link")
        ]
    body = [h.p[origin, " Your text stays on this device."], offers, other]
    return dialog("On-device models", body, extra=next_steps, wide=True)


def _other_models(provider: Provider, hub: str, stored: h.Node) -> h.Element:
    model = text_input(
        "model",
        provider.settings.model,
        placeholder="Chosen for each language",
        data_change="models.use",
        data_args='{"provider": "local"}',
    )
    folder = picker("Use a folder", "folder", webkitdirectory=True, data_model_folder=True)
    return h.details(".other-models", open=bool(provider.settings.model))[
        h.summary["Other models and storage"],
        h.div(".field-row")[field("Model", model), folder],
        h.p(".hint")[_MODEL_HINT],
        field("Model hub", text_input("hub", hub, inputmode="url", data_change="models.use_hub")),
        stored,
    ]


def offers(listed: Sequence[ModelOffer], shares: Mapping[str, float], *, asking: bool) -> h.Element:
    if not listed:
        return h.div(id="model-offers")[h.p(".hint")["Add a language to see its model."]]
    names_source = len({offer.source_locale for offer in listed}) > 1
    rows = (
        (
            _language(offer, names_source),
            _status(offer, shares.get(offer.key), asking),
            in_bytes(offer.size) if offer.size else "",
            _control(offer, offer.key in shares),
        )
        for offer in listed
    )
    headings = ("Language", "Status", "Size", "Action")
    return h.div(id="model-offers")[
        table("Models", headings, rows, numbers_from=2),
        any(map(_lacks_opus_model, listed))
        and h.p(".hint")[
            "M2M100 is one larger, slower model for 100 languages. ",
            button(
                "Use M2M100 instead",
                "models.use",
                {"provider": "local", "model": MULTILINGUAL_MODEL},
                kind="link",
            ),
        ],
    ]


def _lacks_opus_model(offer: ModelOffer) -> bool:
    return offer.status is ModelStatus.NONE and offer.model.startswith(
        DEFAULT_MODEL.partition("{")[0]
    )


def _language(offer: ModelOffer, names_source: bool) -> h.Node:
    source = names_source and f" from {locale_name(offer.source_locale)}"
    model = f"{offer.leg}: {offer.model}" if offer.leg else offer.model
    return [locale_name(offer.target_locale), source, model and h.p(".hint")[model]]


def _status(offer: ModelOffer, share: float | None, asking: bool) -> h.Node:
    if share is not None:
        label = f"Download for {locale_name(offer.target_locale)}"
        return [f"Downloading… {int(share * 100)}%", progress_bar(int(share * 100), 100, label)]
    text, tone = {
        ModelStatus.READY: ("Ready", "success"),
        ModelStatus.OFFERED: ("Not downloaded", ""),
        ModelStatus.UNKNOWN: ("Looking…" if asking else "Not on this device", ""),
        ModelStatus.NONE: ("No model", "warning"),
    }[offer.status]
    return [badge(text, tone), offer.problem and h.p(".hint")[offer.problem]]


def _control(offer: ModelOffer, downloading: bool) -> h.Node:
    name = offer.leg or locale_name(offer.target_locale)
    if downloading:
        return icon_button("close", f"Cancel {name}", "models.cancel", {"key": offer.key})
    if offer.status is ModelStatus.OFFERED:
        return icon_button("download", f"Get {name}", "models.download", {"keys": [offer.key]})
    return None


def next_steps(
    listed: Sequence[ModelOffer], shares: Mapping[str, float], *, can_start: bool, asking: bool
) -> h.Element:
    """A button names the very downloads whose size it shows."""
    offered = {
        o.key: o.size for o in listed if o.status is ModelStatus.OFFERED and o.key not in shares
    }
    total = sum(offered.values())
    label = f"Download {in_bytes(total)}" if total else "Download languages"
    return h.span(id="model-next")[
        not asking
        and any(offer.status is ModelStatus.UNKNOWN for offer in listed)
        and button("Ask the hub for sizes", "models.look_up", id="model-look-up"),
        bool(offered)
        and button(label, "models.download", {"keys": [*offered]}, kind="primary", id="model-get"),
        can_start
        and button(
            "Start", "models.start", kind="" if offered or shares else "primary", id="model-start"
        ),
    ]


def stored(models: Mapping[str, ModelFacts | None]) -> h.Element:
    rows = (
        (
            name,
            in_bytes(facts.size) if facts else "unfinished",
            icon_button("trash", f"Remove {name}", "models.remove", {"model": name}),
        )
        for name, facts in models.items()
    )
    headings = ("On this device", "Size", "Action")
    return h.div(id="model-store")[
        bool(models) and table("Stored models", headings, rows, numbers_from=1)
    ]
