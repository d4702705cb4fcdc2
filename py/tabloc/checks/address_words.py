"""The words that show a form of address, as regular expressions, by language."""

from typing import NamedTuple


class AddressWords(NamedTuple):
    informal: str
    formal: str
    informal_for_you: str = ""
    """Words with other meanings too. They count only where an English source says "you"."""
    formal_for_you: str = ""
    """The same, and only if the source speaks of nobody else."""
    is_plural: bool = True
    """Whether the formal words are also those for several people."""


def _any(words: str) -> str:
    """In small letters or with a capital. All in capitals is an abbreviation."""
    return "|".join(f"[{word[0].upper()}{word[0]}]{word[1:]}" for word in words.split())


_SIE = "Sie|Ihnen|Ihr(?:e[mnrs]?)?"
_IN_A_SENTENCE = r"(?<=[\w,] )"
_SERBO_CROATIAN = AddressWords(
    _any(
        r"tvoj[a-z]{0,3} tebe tebi tobom možeš želiš imaš moraš твој\w{0,3} тебе теби можеш желиш"
    ),
    _any(r"vaš\w{0,3} vas vam vama možete želite imate morate ваш\w{0,3} вас вам можете желите"),
)

WORDS: dict[str, AddressWords] = {
    "bg": AddressWords(
        _any("теб тебе тво(?:й|я|ят|ята|е|ето|и|ите) можеш искаш имаш"),
        _any("вие вас ви ваш(?:ия|ият|ата|ето|ите|а|е|и)? можете искате имате"),
    ),
    "bs": _SERBO_CROATIAN,
    "ca": AddressWords(
        _any("tu teu teva teus teves pots vols tens estàs"),
        _any("vós vostè vostr(?:e|a|es) podeu voleu teniu esteu heu"),
    ),
    "cs": AddressWords(
        _any(r"tvůj tvoj\w{1,3} tv(?:á|é|ého|ém|ému|ou|ých|ým) tebe tobě tě jsi můžeš chceš máš"),
        _any(r"vy vás vám vámi váš vaš\w{1,3} jste můžete chcete máte"),
    ),
    "de": AddressWords(
        _any("du dich dir dein(?:e[mnrs]?|s)?"),
        f"{_IN_A_SENTENCE}(?:{_SIE})",
        formal_for_you=_SIE,
        is_plural=False,
    ),
    "el": AddressWords(
        _any("εσύ εσένα σου μπορείς θέλεις έχεις είσαι"),
        _any("εσείς εσάς σας μπορείτε θέλετε έχετε είστε"),
    ),
    "es": AddressWords(
        _any("tú tus? ti tuy[oa]s? contigo puedes quieres tienes debes deseas necesitas"),
        _any("usted") + "|Ud",
        _any("te estás has eres"),
        _any("sus?") + r"|(?<=¿)(?:Está segur[oa]|Desea|Quiere)",
        is_plural=False,
    ),
    "et": AddressWords(
        _any("sina sinu sind sulle sul oled soovid"),
        _any("teie teid teile teil olete soovite saate"),
    ),
    "fa": AddressWords("", "شما", "تو"),
    "fi": AddressWords(
        _any("sinä sinun sinua sinut sinulle sinulla olet voit haluat(?:ko)?"),
        _any("teidän teidät olette voitte haluatte(?:ko)?"),
    ),
    "fr": AddressWords(
        _any("tu toi") + r"|(?<![·.(/-])[Tt]es?" + r"|[Tt]['’](?:es|as|a|en|y|[aeéiou]\w+)",
        r"(?<![Rr]endez[- ])(?<!chez-)[Vv]ous|"
        + _any("votre vos vôtres? veuillez")
        + r"|(?!Assez|Chez|Rendez)[A-ZÉ][a-zéèêîôç]{3,}(?<![nrh])ez",
        _any("ton ta"),
    ),
    "hi": AddressWords("तुम|तुम्हें|तुम्हार[ाीे]|तुमने", "आपक[ाीेो]|आपने|(?<!अपने )आप"),
    "hr": _SERBO_CROATIAN,
    "id": AddressWords(_any("kamu kau akunmu"), _any("anda"), is_plural=False),
    "it": AddressWords(
        _any("tu tu[oae] tuoi ti puoi vuoi hai devi"),
        f"{_IN_A_SENTENCE}(?:Lei|Su[oae]|Suoi)",
        _any("sei te"),
        _any("su[oae] suoi"),
        is_plural=False,
    ),
    "lt": AddressWords(_any("tu tavo tau tave tavimi"), _any("jūs jūsų jums jus galite norite")),
    "nl": AddressWords(
        _any("je jij jou jouw jezelf"),
        r"(?<![\d\ufdd0] )(?<![\ufdd0/-])(?:u|U(?= [a-z]))(?![-:/]|\.\w)|" + _any("uw uzelf"),
        is_plural=False,
    ),
    "pl": AddressWords(
        _any(r"twój twoj\w{1,3} twoi\w{0,2} ciebie cię tobie możesz chcesz masz jesteś musisz"),
        "",
        formal_for_you=r"Pan(?:i|a|u|ią)?|Państw[oau]",
        is_plural=False,
    ),
    # Brazil's "você" is neither, and to call it formal would bring "o senhor".
    "pt-PT": AddressWords(
        _any("tu teus? tuas? contigo podes queres tens estás"),
        _any("você"),
        formal_for_you=_any("seus? suas?"),
        is_plural=False,
    ),
    "ro": AddressWords(
        _any("tău tale tăi tine poți poţi vrei ești dorești îți"),
        _any("dumneavoastră dvs vă puteți puteţi doriți doriţi sunteți aveți"),
        _any("ta tu"),
    ),
    "ru": AddressWords(
        _any("ты тебя тебе тобой тво(?:й|я|ё|е|и|его|ей|ему|ем|ём|им|их|ими|ю)"),
        _any("вы вас вам вами ваш(?:а|е|и|его|ей|ему|ем|им|их|ими|у)?"),
    ),
    "sk": AddressWords(
        _any(r"tvoj[a-z]{0,3} teba tebe ťa môžeš chceš máš"),
        _any(r"vy vás vám vami váš vaš\w{1,3} ste môžete chcete máte"),
    ),
    "sl": AddressWords(
        _any(r"tvoj[a-z]{0,3} tebe tebi želiš imaš moraš"),
        _any(r"vaš\w{0,3} vam vami ste želite imate morate"),
    ),
    "sr": _SERBO_CROATIAN,
    "tr": AddressWords(
        _any("sen senin sana seni senden") + r"|\w*(?:m[iıuü]s[iıuü]n|bilirsin)",
        _any("siz sizin size sizi sizden") + r"|\w{2,}(?:s[iıuü]n[iıuü]z)",
        formal_for_you=r"\w{3,}n[iıuü]z(?:[iıuüae]|[iıuü]n|d[ae]n?)?",
    ),
    "uk": AddressWords(
        _any("ти тебе тобі тобою твій тво(?:я|є|ї|го|єї|єму|їй|їм|їх|ю)"),
        _any("ви вас вам вами ваш(?:а|е|і|ого|ої|ому|ій|им|их|ими|у)?"),
    ),
    "zh": AddressWords("(?<!迷)[你妳](?![们們])", "您", is_plural=False),
}
