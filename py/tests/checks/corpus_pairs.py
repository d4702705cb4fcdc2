"""The corpus's translations that people made for real programs, without tools' test samples."""

from tabloc.formats.base import UNDECLARED, ReadOptions
from tabloc.formats.registry import read_document
from tabloc.inline.prose import is_prose

_SIBLINGS = """
    json/localsend.{}.json de
    json/next-intl.{}.json de
    json/wallabagger.{}.messages.json de
    arb/flutter-gallery.{}.arb es
    arb/form-validators.{}.arb de ar
    yaml/rails-i18n.{}.yml de ar
    yaml/activeadmin.{}.yml ru
    po/lingui-gettext.{}.po cs
    android/wireguard.{}.strings.xml de ar
    strings/sparkle.{}.strings de
    strings/sparkle-utf16.{}.strings ja
    strings/maccy.{}.strings ru
    properties/petclinic.{}.properties de ko
    resx/autoupdater.{}.resx de
    resx/autoupdater-form.{}.resx ru
    fluent/send.{}.ftl de ar ru
"""
_SELF_CONTAINED = """
    po/microblog.es.po po/godot-demo.ja.po po/lingui-icu.cs.po
    xliff12/symfony-validators.de.xlf xliff12/mozilla-vpn.de.xliff xliff12/tiny-translator.en.xlf
    qt/pineapple.de.ts qt/pineapple.ru.ts qt/okapi-alarm.ro.ts
    xcstrings/zeitgeist.xcstrings xcstrings/countries.xcstrings
    csv/godot-demo.csv csv/godot-menus.csv csv/easy-localization.csv
"""


def translations(corpus):
    """Each file's name, its source document, its bytes, a locale and the texts in that locale."""

    def read(name):
        return read_document((corpus / name).read_bytes(), ReadOptions(name))

    for pattern, *locales in map(str.split, _SIBLINGS.strip().splitlines()):
        source = read(pattern.format("en"))
        for locale in locales:
            data = (corpus / pattern.format(locale)).read_bytes()
            yield (
                pattern.format(locale),
                source,
                data,
                locale,
                source.read_translation(data, locale),
            )
    for name in _SELF_CONTAINED.split():
        document = read(name)
        for declared, found in document.found.items():
            locale = name.split(".")[-2] if declared == UNDECLARED else declared
            yield name, document, document.data, locale, found


def human_pairs(corpus):
    """Each finished text's file, source language, block, locale and runs."""
    return [
        (name, source.source_locale or "en", block, locale, found[block.id].runs)
        for name, source, _, locale, found in translations(corpus)
        for block in source.blocks
        if block.id in found and not found[block.id].draft and is_prose(block.source)
    ]
