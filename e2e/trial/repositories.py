"""The public repositories, and the setup that their maintainers would expect."""

from typing import NamedTuple


class Entry(NamedTuple):
    target: str
    """`@` is the language, and `*` part of a name."""
    source: str
    """A path, or what stands for `@` in it. Empty where any catalogue may be the source."""
    syntax: str


class Repository(NamedTuple):
    name: str
    commit: str
    framework: str
    entries: tuple[Entry, ...]


def _one(name, commit, framework, *entries):
    return Repository(name, commit, framework, tuple(Entry(*entry) for entry in entries))


REPOSITORIES = [
    _one(
        "spring-projects/spring-petclinic",
        "edf4db28affcc4741c79850a3d95bc3f177b5ff9",
        "Spring",
        (
            "src/main/resources/messages/messages_@.properties",
            "src/main/resources/messages/messages.properties",
            "java",
        ),
    ),
    _one(
        "symfony/demo",
        "920d86dc809f837543cb519d3df5b364a2c36577",
        "Symfony",
        ("translations/*.@.xlf", "en", "icu"),
    ),
    _one(
        "django/django-contrib-comments",
        "4ad4c701f2a17ca62f040e94d73c2eb08af320e9",
        "Django",
        ("django_comments/locale/@/LC_MESSAGES/*.po", "en", "gettext"),
    ),
    _one(
        "wikimedia/mediawiki-extensions-Thanks",
        "4a70ce0d54bbbbab3983f36bbe573305f40f787b",
        "MediaWiki",
        ("i18n/@.json", "en", "mediawiki"),
        ("i18n/api/@.json", "en", "mediawiki"),
    ),
    _one(
        "p0deje/Maccy",
        "d994f91f11e4836d155f41119577237ce7d9d5b4",
        "Apple",
        ("Maccy/@.lproj/*.strings", "en", "apple"),
        ("Maccy/*/@.lproj/*.strings", "en", "apple"),
    ),
    _one(
        "rxhanson/Rectangle",
        "64a918685269119367a8a70d4518f6bec3a0c1f3",
        "Apple",
        ("Rectangle*/mul.lproj/Main.xcstrings", "en", "apple"),
    ),
    _one(
        "File-New-Project/EarTrumpet",
        "8446c21862a3d68482732ccf83c64872ee5b7d99",
        ".NET",
        (
            "EarTrumpet/Properties/Resources.@.resx",
            "EarTrumpet/Properties/Resources.resx",
            "dotnet",
        ),
    ),
    _one(
        "wger-project/flutter",
        "3744f50918f118f4d63b07abef1236e3be8101d1",
        "Flutter",
        ("lib/l10n/app_@.arb", "en", "arb"),
    ),
    _one(
        "FossifyOrg/Clock",
        "f7e8fd1d611325eb218ae36f2c218608d92e9461",
        "Android",
        ("app/src/main/res/values-@/strings.xml", "app/src/main/res/values/strings.xml", "android"),
    ),
    _one(
        "hluk/CopyQ",
        "96b8d81ce30f8ebe0dc3124e1f2a25c40a823cf9",
        "Qt",
        ("translations/copyq_@.ts", "", "qt"),
    ),
    _one(
        "CorentinTh/it-tools",
        "07eea0f484c0e4d1224aba51285323ec3c7ee4d3",
        "vue-i18n",
        ("locales/@.yml", "en", "vue-i18n"),
    ),
    _one(
        "johnfactotum/foliate",
        "8a8818e64921007ce7427252087dd7f74418fb0e",
        "gettext",
        ("po/@.po", "po/com.github.johnfactotum.Foliate.pot", "gettext"),
    ),
    _one(
        "stonith404/pingvin-share",
        "4f9a502e40360a062ced981010566744e05a1c33",
        "FormatJS",
        ("frontend/src/i18n/translations/@.ts", "en-US", "icu"),
    ),
    _one(
        "wallabag/wallabag",
        "5afc37df9303cf983864c288d46bb23f12221695",
        "Symfony",
        ("translations/*.@.yml", "en", "symfony"),
    ),
    _one(
        "EFForg/privacybadger",
        "dd1e9f75041a4ce2b08e4b224a4e200f38a9821f",
        "WebExtensions",
        ("src/_locales/@/messages.json", "en_US", "chrome"),
    ),
    _one(
        "adityatelange/hugo-PaperMod",
        "d3768854d00ad003b0a8dbdba254ce9224377a01",
        "Hugo",
        ("i18n/@.yaml", "en", "go-i18n"),
    ),
    _one(
        "linkwarden/linkwarden",
        "7550ebb8907e0cd22e8b3e0785bf3da03ab96e3a",
        "i18next",
        ("apps/web/public/locales/@/common.json", "en", "i18next"),
    ),
    _one(
        "LemmyNet/lemmy-translations",
        "f03dfd1a4e73015b564ed230577d2fd8b23974f5",
        "i18next",
        ("frontend/@.json", "en", "i18next"),
        ("backend/@.json", "en", "general"),
    ),
    _one(
        "elk-zone/elk",
        "ae4ebf3375eb68f1f355390b4f163adb10f5026c",
        "vue-i18n",
        ("locales/@.json", "en", "vue-i18n"),
    ),
    _one(
        "navidrome/navidrome",
        "295886cb9a432d375afa796ed8a32db0775464af",
        "Polyglot",
        ("resources/i18n/@.json", "ui/src/i18n/en.json", "polyglot"),
    ),
    _one(
        "miniflux/v2",
        "106cdd09e1557222303f3ed1376e1dadf0638621",
        "its own",
        ("internal/locale/translations/@.json", "en_US", "go-lists"),
    ),
    _one(
        "localsend/localsend",
        "af0416be50770a97760f7070684bc667b759a15c",
        "slang",
        ("app/assets/i18n/@.json", "en", "slang"),
    ),
    _one(
        "joomla-extensions/weblinks",
        "871c9049a5e6eeec5fd177c67312bdde13864ca5",
        "Joomla",
        ("src/**/language/@/*.ini", "en-GB", "general"),
    ),
    _one(
        "ant-design/ant-design-pro",
        "adfd44085738ca953573a13322c1ba84aca8b9e3",
        "FormatJS",
        ("src/locales/@.ts", "en-US", "icu"),
        ("src/locales/@/*.ts", "en-US", "icu"),
    ),
    _one(
        "BookStackApp/BookStack",
        "6f1c54d018f7d55301eb4c31055b04769f5924d7",
        "Laravel",
        ("lang/@/*.php", "en", "laravel"),
    ),
    _one(
        "diaspora/diaspora",
        "ea6c79a94cb2e3d73e3fe28cd81fa09c5c437cb8",
        "Rails",
        ("config/locales/diaspora/@.yml", "en", "rails"),
        ("config/locales/devise/devise.@.yml", "en", "rails"),
        ("config/locales/javascript/javascript.@.yml", "en", "general"),
    ),
    _one(
        "tigrish/devise-i18n",
        "6bc267898c3873b82a7463925160d5dbf85ee04d",
        "Rails",
        ("rails/locales/@.yml", "en", "rails"),
    ),
    _one(
        "mozilla/send",
        "ade10e496c064d3b29191dd33b1066bf99607d74",
        "Fluent",
        ("public/locales/@/*.ftl", "en-US", "general"),
    ),
    _one(
        "usememos/memos",
        "76a762924306e782871204f131f4033be5e8e41a",
        "i18next",
        ("web/src/locales/@.json", "en", "i18next"),
    ),
    _one(
        "filebrowser/filebrowser",
        "833d908884d5c801f30f5c098d7977177eb3a36b",
        "vue-i18n",
        ("frontend/src/i18n/@.json", "en", "vue-i18n"),
    ),
    _one(
        "TeamPiped/Piped",
        "5321c71841f1b77199bd28d898d62aef13335384",
        "vue-i18n",
        ("src/locales/@.json", "en", "vue-i18n"),
    ),
    _one(
        "maoschanz/drawing",
        "dd687db64a62354a7ff8a135845733df5f0f699a",
        "gettext",
        ("po/@.po", "po/drawing.pot", "gettext"),
    ),
    _one(
        "beemdevelopment/Aegis",
        "59d5c640d6a2d0d16f243dbdd735758eed65bc63",
        "Android",
        ("app/src/main/res/values-@/strings.xml", "app/src/main/res/values/strings.xml", "android"),
        (
            "app/src/main/res/values-@-v29/strings.xml",
            "app/src/main/res/values-v29/strings.xml",
            "android",
        ),
    ),
    _one(
        "doorkeeper-gem/doorkeeper-i18n",
        "99626e6d3b8bd15cf0155e5057dc8054691257a4",
        "Rails",
        ("rails/locales/@.yml", "en", "rails"),
    ),
    _one(
        "teslamate-org/teslamate",
        "8a692e29346d19cf5786fd1c8682f1628a4a60e0",
        "Phoenix",
        ("priv/gettext/@/LC_MESSAGES/*.po", "priv/gettext/*.pot", "gettext"),
    ),
    _one(
        "pocket-id/pocket-id",
        "d258d952b1573300860aff369e300a76f6fb5f09",
        "Paraglide",
        ("frontend/messages/@.json", "en", "general"),
    ),
    _one(
        "ghostfolio/ghostfolio",
        "c542997d27990365b607c7a6c9fe4bc8835a55c8",
        "Angular",
        (
            "apps/client/src/locales/messages.@.xlf",
            "apps/client/src/locales/messages.xlf",
            "general",
        ),
    ),
    _one(
        "johannesjo/super-productivity",
        "eca5fc930f6706678ea381eaaf03c6d93b36a1a8",
        "ngx-translate",
        ("src/assets/i18n/@.json", "en", "general"),
        (
            "android/app/src/main/res/values-@/strings.xml",
            "android/app/src/main/res/values/strings.xml",
            "android",
        ),
    ),
    _one(
        "gogs/gogs",
        "eb1054e5432fc8397678372f08613429be233d7c",
        "Macaron",
        ("conf/locale/locale_@.ini", "en-US", "general"),
        ("web/src/locales/@.json", "en-US", "general"),
    ),
    _one(
        "withastro/starlight",
        "3999be7cc18b41095d61e3b63d68ff3e6c6c050b",
        "Starlight",
        ("packages/starlight/translations/@.json", "en", "i18next"),
        ("docs/src/content/i18n/@.json", "en", "general"),
        ("docs/src/content/docs/@/**/*.md", "docs/src/content/docs/**/*.md", "general"),
        ("docs/src/content/docs/@/**/*.mdx", "docs/src/content/docs/**/*.mdx", "general"),
    ),
    _one(
        "rustdesk/doc.rustdesk.com",
        "4f6c2b52178ac1e7fa0ff969a753ad471f4aceeb",
        "Hugo",
        ("content/**/*.@.md", "en", "general"),
    ),
]

# Folders of other texts that the project does translate, which `init` may take or leave.
OPTIONAL = {
    "ant-design/ant-design-pro": ("README.", "docs/"),
    "joomla-extensions/weblinks": ("help/",),
    "FossifyOrg/Clock": ("fastlane/",),
    "wger-project/flutter": ("fastlane/",),
    "localsend/localsend": ("fastlane/",),
    "TeamPiped/Piped": ("src/utils/CountryMaps/",),
    "maoschanz/drawing": ("help/",),
    "beemdevelopment/Aegis": ("metadata/",),
    "johannesjo/super-productivity": ("fastlane/",),
    "rustdesk/doc.rustdesk.com": ("v2/", "v3/"),
}

# Joke and private codes, which `init` may skip if it names each with the cause.
NO_LANGUAGES = {
    "diaspora/diaspora": {
        "art-nvi",
        "de_moo",
        "en_pirate",
        "en_valspeak",
        "hye-classical",
        "ja-KS",
    },
}

# Faults that only reading the diff shows. Take one out when its diff is right.
SEEN_IN_THE_DIFF = {}
